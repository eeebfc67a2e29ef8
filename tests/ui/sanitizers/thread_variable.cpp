// A library to load at run time. Like Mesa's driver, it has a variable for each thread, which then lives on the heap.

extern "C" void* threadVariable() {
    thread_local long variable = 0;
    return &variable;
}
