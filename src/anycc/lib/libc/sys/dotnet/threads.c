/* Clocks, threads, and waiting on an address. */
#include "sys/dotnet/dotnet.h"

#define STOPWATCH "[System]System.Diagnostics.Stopwatch::"
#define PROCESS "[System]System.Diagnostics.Process"
#define USAGE "valuetype [System.Runtime]System.Environment/ProcessCpuUsage"
#define THREAD "System.Threading.Thread"
#define MONITOR "System.Threading.Monitor::"
#define DATE "bits System.DateTime"
#define SPAN "bits System.TimeSpan"

__cli_import(DATE " System.DateTime::get_UtcNow()") i64 __net_now(void);
__cli_import("int64 " STOPWATCH "GetTimestamp()") i64 __net_timestamp(void);
__cli_import("field int64 " STOPWATCH "Frequency") i64 __net_frequency(void);
__cli_import("class System.Version System.Environment::get_Version()") handle __net_version(void);
__cli_import("instance int32 System.Version::get_Major()") int __net_major(handle);
__cli_import(USAGE " [System.Runtime]System.Environment::get_CpuUsage()") handle __net_usage(void);
__cli_import("instance " SPAN " " USAGE "::get_UserTime()") i64 __net_user_time(handle);
__cli_import("instance " SPAN " " USAGE "::get_PrivilegedTime()") i64 __net_system_time(handle);
__cli_import("class " PROCESS " " PROCESS "::GetCurrentProcess()") handle __net_this_process(void);
__cli_import("instance " SPAN " " PROCESS "::get_UserProcessorTime()") i64 __net_process_user_time(handle);
__cli_import("instance " SPAN " " PROCESS "::get_PrivilegedProcessorTime()") i64 __net_process_system_time(handle);
__cli_import("class System.TimeZoneInfo System.TimeZoneInfo::get_Local()") handle __net_local_zone(void);
__cli_import("instance " SPAN " System.TimeZoneInfo::GetUtcOffset(" DATE ")") i64 __net_zone_offset(handle, i64);
__cli_import("instance bool System.TimeZoneInfo::IsDaylightSavingTime(" DATE ")") bool __net_is_summer(handle, i64);
__cli_import("try new " THREAD "(delegate System.Threading.ThreadStart, int32)")
handle __net_new_thread(void (*)(void *), void *, int stack_size, handle *);
__cli_import("instance void " THREAD "::set_IsBackground(bool)") void __net_set_background(handle, bool);
__cli_import("try instance void " THREAD "::Start()") void __net_start_thread(handle, handle *);
__cli_import("void " THREAD "::Sleep(int32)") void __net_sleep(int milliseconds);
__cli_import("bool " THREAD "::Yield()") bool __net_yield(void);
__cli_import("new System.Object()") handle __net_new_object(void);
__cli_import("void " MONITOR "Enter(object)") void __net_enter(handle);
__cli_import("void " MONITOR "Exit(object)") void __net_leave(handle);
__cli_import("bool " MONITOR "Wait(object, int32)") bool __net_wait(handle, int milliseconds);
__cli_import("void " MONITOR "PulseAll(object)") void __net_pulse_all(handle);

#define MILLISECOND 1000000
#define LAST_DATE_SECONDS 253402300799LL

i64 __sys_real_time(void) { return ((__net_now() & TICKS_MASK) - UNIX_EPOCH_TICKS) * 100; }

i64 __sys_monotonic_time(void) {
    i64 count = __net_timestamp(), frequency = __net_frequency();
    return frequency == BILLION ? count : count / frequency * BILLION + count % frequency * BILLION / frequency;
}

/* Process takes milliseconds to load, and .NET 9 added a way round it. */
int __sys_processor_time(i64 *user, i64 *system) {
    handle version = __net_version();
    bool is_direct = is_modern() && __net_major(version) >= 9;
    handle source = is_direct ? __net_usage() : __net_this_process();
    *user = 100 * (is_direct ? __net_user_time(source) : __net_process_user_time(source));
    *system = 100 * (is_direct ? __net_system_time(source) : __net_process_system_time(source));
    release(source);
    release(version);
    return 0;
}

bool __sys_local_offset(i64 seconds, int *offset, bool *is_summer) {
    if (!is_windows()) return false;
    i64 date = (MAX(0, MIN(seconds, LAST_DATE_SECONDS)) * TICKS_PER_SECOND + UNIX_EPOCH_TICKS) | KIND_UTC;
    handle zone = __net_local_zone();
    *offset = (int)(__net_zone_offset(zone, date) / TICKS_PER_SECOND);
    *is_summer = __net_is_summer(zone, date);
    release(zone);
    return true;
}

static int milliseconds_in(i64 duration) { return (int)MIN((duration - 1) / MILLISECOND + 1, __INT_MAX__); }

void __sys_sleep(i64 duration) {
    for (; duration > 0; duration -= (i64)milliseconds_in(duration) * MILLISECOND)
        __net_sleep(milliseconds_in(duration));
}

void __sys_yield(void) { __net_yield(); }

int __sys_start_thread(void (*run)(void *), void *argument, size_t stack_size) {
    handle error, thread = __net_new_thread(run, argument, (int)MIN(stack_size, __INT_MAX__), &error);
    if (thread) {
        __net_set_background(thread, true);
        __net_start_thread(thread, &error);
    }
    release(thread);
    release(error);
    return error ? -EAGAIN : 0;
}

/* Addresses share a few monitors. */
static handle monitor_for(int *address) {
    static handle monitors[61];
    handle *slot = &monitors[(size_t)address / sizeof(int) % COUNT_OF(monitors)];
    handle monitor = __atomic_load_n(slot, __ATOMIC_SEQ_CST);
    if (monitor) return monitor;
    handle made = __net_new_object();
    if (__atomic_compare_exchange_n(slot, &monitor, made, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) return made;
    release(made);
    return monitor;
}

void __sys_wait(int *address, int expected, i64 timeout) {
    handle monitor = monitor_for(address);
    __net_enter(monitor);
    if (__atomic_load_n(address, __ATOMIC_SEQ_CST) == expected) __net_wait(monitor, milliseconds_in(timeout));
    __net_leave(monitor);
}

NOINLINE void __sys_wake(int *address) {
    handle monitor = monitor_for(address);
    __net_enter(monitor);
    __net_pulse_all(monitor);
    __net_leave(monitor);
}
