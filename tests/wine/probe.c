// Does to the typist's window what xdotool cannot, or asks Windows about it.
#define COBJMACROS
#include <shlobj.h>
#include <stdio.h>
#include <windows.h>

// A source that lets go as soon as the window under the pointer has answered.
static BOOL is_welcome;
static HRESULT WINAPI cast(IDropSource *it, REFIID kind, void **result) { return E_NOINTERFACE; }
static ULONG WINAPI count_uses(IDropSource *it) { return 1; }
static HRESULT WINAPI go_on(IDropSource *it, BOOL escape, DWORD keys) {
    return is_welcome ? DRAGDROP_S_DROP : S_OK;
}
static HRESULT WINAPI note_answer(IDropSource *it, DWORD effect) {
    is_welcome = effect != DROPEFFECT_NONE;
    return DRAGDROP_S_USEDEFAULTCURSORS;
}

// A folder, and then a file.
static int drop(void) {
    static const wchar_t names[] = L"prefix\0größe.txt\0";
    DROPFILES *files = GlobalAlloc(GPTR, sizeof *files + sizeof names);
    *files = (DROPFILES){.pFiles = sizeof *files, .fWide = TRUE};
    memcpy(files + 1, names, sizeof names);
    // The clipboard makes the object that carries them.
    IDataObject *data;
    OleInitialize(NULL);
    OpenClipboard(NULL);
    EmptyClipboard();
    SetClipboardData(CF_HDROP, files);
    CloseClipboard();
    if (OleGetClipboard(&data)) return 1;
    IDropSourceVtbl methods = {cast, count_uses, count_uses, go_on, note_answer};
    DWORD effect;
    return DoDragDrop(data, &(IDropSource){&methods}, DROPEFFECT_COPY, &effect) != DRAGDROP_S_DROP;
}

int main(int count, char **words) {
    HWND window = FindWindowW(L"Window Class", NULL);
    if (count != 2 || !window) return 1;
    SetProcessDPIAware();
    if (!strcmp(words[1], "emoji")) {
        PostMessageW(window, WM_CHAR, 0xd83d, 0);
        PostMessageW(window, WM_CHAR, 0xde00, 0);
    } else if (!strcmp(words[1], "packets")) {
        // As a keyboard on the screen types one.
        for (int step = 0; step < 4; step++) {
            KEYBDINPUT key = {0, L"😀"[step / 2], KEYEVENTF_UNICODE | step % 2 * KEYEVENTF_KEYUP};
            SendInput(1, &(INPUT){INPUT_KEYBOARD, .ki = key}, sizeof(INPUT));
        }
    } else if (!strcmp(words[1], "least-size")) {
        // As Windows asks when the user drags the border.
        RECT inside, outside;
        MINMAXINFO limits = {0};
        SendMessageW(window, WM_GETMINMAXINFO, 0, (LPARAM)&limits);
        GetClientRect(window, &inside);
        GetWindowRect(window, &outside);
        printf("%ld %ld\n", limits.ptMinTrackSize.x - (outside.right - outside.left - inside.right),
               limits.ptMinTrackSize.y - (outside.bottom - outside.top - inside.bottom));
    } else if (!strcmp(words[1], "animate-and-resize")) {
        // The scan code of Home, and a drag of the right edge that never ends.
        PostMessageW(window, WM_KEYDOWN, VK_HOME, 0x1470001);
        PostMessageW(window, WM_SYSCOMMAND, SC_SIZE | WMSZ_RIGHT, 0);
    } else if (!strcmp(words[1], "resizing")) {
        GUITHREADINFO thread = {sizeof thread};
        GetGUIThreadInfo(GetWindowThreadProcessId(window, NULL), &thread);
        puts(thread.flags & GUI_INMOVESIZE ? "on" : "off");
    } else {
        return drop();
    }
    return 0;
}
