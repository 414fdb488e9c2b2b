// Loads guest.exe as the system would, and steps through it from its entry point until it ends the process.
#include "stepping.h"

static BOOL WINAPI end_process(HANDLE process, UINT status) {
  fflush(stdout);
  return TerminateProcess(process, status);
}

int main(void) {
  char *image = (char *)LoadLibraryExA("guest.exe", NULL, DONT_RESOLVE_DLL_REFERENCES);
  IMAGE_OPTIONAL_HEADER *header = &((IMAGE_NT_HEADERS *)(image + ((IMAGE_DOS_HEADER *)image)->e_lfanew))->OptionalHeader;
  IMAGE_IMPORT_DESCRIPTOR *library = (void *)(image + header->DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress);
  for (; library->Name; library++) {
    void **slot = (void **)(image + library->FirstThunk);
    for (uint64_t *name = (void *)(image + library->OriginalFirstThunk); *name; name++, slot++) {
      DWORD former;
      const char *text = image + *name + 2;
      VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &former);
      *slot = (void *)GetProcAddress(LoadLibraryA(image + library->Name), text);
      if (!strcmp(text, "TerminateProcess")) *slot = (void *)end_process;
    }
  }
  subject = (DWORD64)image;
  step_through(image + header->AddressOfEntryPoint, NULL, NULL, NULL, 0);
  return 1;
}
