// Linked into the programs that open a window, under ASan alone, so that only our own leaks are reported.

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the sanitizers look for these names.
/// D-Bus keeps an error when there is no bus.
extern "C" const char* __lsan_default_suppressions() {
    return "leak:libdbus-1.so";
}

/// Mesa's thread-local variables live on the heap. Where they start 16 bytes into a page, GCC 12's ASan reads their
/// bounds from a header that glibc does not write, and the leak check crashes (google/sanitizers issue 1322).
extern "C" const char* __asan_default_options() {
    return "intercept_tls_get_addr=0";
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

/// Mesa's driver points to a few blocks from its globals, which would vanish with it before the check.
extern "C" int dlclose(void* /*library*/) {
    return 0;
}
