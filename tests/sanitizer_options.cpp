// The sanitizers' runtimes call these.
extern "C" {

// The JVM handles its own faults, and frees little before it exits. Some tests preload a library.
const char* __asan_default_options() {
  return "detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:"
         "verify_asan_link_order=0:quarantine_size_mb=64:malloc_context_size=12";
}

const char* __ubsan_default_options() { return "print_stacktrace=1"; }

const char* __tsan_default_options() { return "halt_on_error=1:second_deadlock_stack=1"; }
}
