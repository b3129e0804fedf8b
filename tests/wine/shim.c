// What Windows has and Wine 8 lacks. Every Rust program loads it, as bcryptprimitives.dll.
#include <windows.h>

BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) {
    return SystemFunction036(bytes, count);
}

// Wine has input methods but says that it has none, and winit then leaves them alone.
static int WINAPI metric(int index) { return index == SM_IMMENABLED ? 1 : GetSystemMetrics(index); }

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *unused) {
    if (reason != DLL_PROCESS_ATTACH) return TRUE;
    char *program = (char *)GetModuleHandleW(NULL);
    IMAGE_NT_HEADERS *headers = (void *)(program + ((IMAGE_DOS_HEADER *)program)->e_lfanew);
    IMAGE_DATA_DIRECTORY table = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IAT];
    void **imports = (void **)(program + table.VirtualAddress);
    void *plain = GetProcAddress(GetModuleHandleW(L"user32"), "GetSystemMetrics");
    DWORD protection;
    VirtualProtect(imports, table.Size, PAGE_EXECUTE_READWRITE, &protection);
    for (DWORD index = 0; index < table.Size / sizeof *imports; index++) {
        if (imports[index] == plain) imports[index] = metric;
    }
    return TRUE;
}
