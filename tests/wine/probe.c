// Does to the typist's window what xdotool cannot, or asks Windows about it.
#include <shlobj.h>
#include <stdio.h>
#include <windows.h>

int main(int count, char **words) {
    HWND window = FindWindowW(L"MINIQUADAPP", NULL);
    if (count != 2 || !window) return 1;
    if (!strcmp(words[1], "emoji")) {
        PostMessageW(window, WM_CHAR, 0xd83d, 0);
        PostMessageW(window, WM_CHAR, 0xde00, 0);
    } else if (!strcmp(words[1], "least-size")) {
        RECT inside;
        SetProcessDPIAware();
        SetWindowPos(window, NULL, 0, 0, 1, 1, SWP_NOMOVE | SWP_NOZORDER);
        GetClientRect(window, &inside);
        printf("%ld %ld\n", inside.right, inside.bottom);
    } else {
        // A folder, and then a file.
        static const wchar_t names[] = L"prefix\0größe.txt\0";
        DROPFILES *drop = GlobalAlloc(GPTR, sizeof *drop + sizeof names);
        drop->pFiles = sizeof *drop;
        drop->fWide = TRUE;
        memcpy(drop + 1, names, sizeof names);
        // Windows would copy it into the other process, but Wine does not.
        DWORD id;
        GetWindowThreadProcessId(window, &id);
        HANDLE process = OpenProcess(PROCESS_ALL_ACCESS, FALSE, id);
        void *copy = VirtualAllocEx(process, NULL, 4096, MEM_COMMIT, PAGE_READWRITE);
        WriteProcessMemory(process, copy, drop, sizeof *drop + sizeof names, NULL);
        PostMessageW(window, WM_DROPFILES, (WPARAM)copy, 0);
    }
    return 0;
}
