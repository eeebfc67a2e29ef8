// Linked into the window's tests, under TSan alone. It cannot see the locks in libraries that were built without it,
// so this tells it of Qt's queue and keeps their own threads out of the reports.
#include <sanitizer/tsan_interface.h>

#include <QCoreApplication>
#include <QEvent>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): TSan looks for these names.
/// The first line is for a queued call that has run before its sender lets go of it, which Qt counts atomically.
extern "C" const char* __tsan_default_suppressions() {
    return "race:QMetaObject::invokeMethodImpl\n"
           "called_from_lib:libQt6Core.so\n"
           "called_from_lib:libQt6Gui.so\n"
           "called_from_lib:libQt6DBus.so\n"
           "called_from_lib:libQt6XcbQpa.so\n"
           "called_from_lib:libglib-2.0.so\n"
           "called_from_lib:libLLVM\n"
           "called_from_lib:swrast_dri.so\n";
}

/// A library that is passed over may unlock what another locked, so data races alone can be judged.
extern "C" const char* __tsan_default_options() {
    return "report_mutex_bugs=0 report_destroy_locked=0 detect_deadlocks=0";
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

/// TSan stops if a library that it was told to pass over is unloaded.
extern "C" int dlclose(void* /*library*/) {
    return 0;
}

/// `QProcess` clones a child that shares our memory. TSan takes it for a fork and stops following this thread's locks,
/// so the call goes straight to the C library.
int cloneUnseen(int (*)(void*), void*, int, void*, int*) __asm__("__clone");
int cloneForQt(int (*)(void*), void*, int, void*, int*) __asm__("clone");

int cloneForQt(int (*start)(void*), void* stack, int flags, void* argument, int* child) {
    return cloneUnseen(start, stack, flags, argument, child);
}

/// Every worker hands its result to the window by `QMetaObject::invokeMethod`. The linker sends those calls here.
bool sendThroughQt(QObject*, void*, Qt::ConnectionType, void*) __asm__("__real_" INVOKE_METHOD);
bool send(QObject*, void*, Qt::ConnectionType, void*) __asm__("__wrap_" INVOKE_METHOD);

bool send(QObject* receiver, void* call, Qt::ConnectionType type, void* result) {
    __tsan_release(receiver);
    return sendThroughQt(receiver, call, type, result);
}

namespace {

class Arrivals : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* receiver, QEvent* event) override {
        if (event->type() == QEvent::MetaCall) __tsan_acquire(receiver);
        return false;
    }
};

void watchArrivals() {
    QCoreApplication::instance()->installEventFilter(new Arrivals(QCoreApplication::instance()));
}

}  // namespace

Q_COREAPP_STARTUP_FUNCTION(watchArrivals)
