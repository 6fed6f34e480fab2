/* This process: its start and end, signals, environment and identity. */
#include "sys/dotnet/dotnet.h"
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#define ENVIRONMENT "System.Environment::"
#define ENUMERATOR "System.Collections.IDictionaryEnumerator"
#define SIGNALS "[System.Runtime.InteropServices]System.Runtime.InteropServices.PosixSignal"
#define PROCESS "[System]System.Diagnostics.Process"
#define INFORMATION "System.Runtime.InteropServices.RuntimeInformation::"
#define RANDOM "System.Security.Cryptography.RandomNumberGenerator"

__cli_import("void " ENVIRONMENT "Exit(int32)") void __net_exit(int);
__cli_import("void " ENVIRONMENT "FailFast(utf8)") void __net_fail_fast(const char *);
__cli_import("debug") int __net_has_line_numbers(void);
__cli_import("string " ENVIRONMENT "get_StackTrace()") handle __net_stack_trace(void);
__cli_import("string " ENVIRONMENT "GetEnvironmentVariable(utf8)") handle __net_variable(const char *);
__cli_import("try void " ENVIRONMENT "SetEnvironmentVariable(utf8, utf8)")
void __net_set_variable(const char *, const char *, handle *);
__cli_import("class System.Collections.IDictionary " ENVIRONMENT "GetEnvironmentVariables()")
handle __net_variables(void);
__cli_import("instance int32 System.Collections.ICollection::get_Count()") int __net_entry_count(handle);
__cli_import("instance class " ENUMERATOR " System.Collections.IDictionary::GetEnumerator()")
handle __net_enumerate(handle);
__cli_import("instance bool System.Collections.IEnumerator::MoveNext()") bool __net_next_entry(handle);
__cli_import("instance object " ENUMERATOR "::get_Key()") handle __net_key(handle);
__cli_import("instance object " ENUMERATOR "::get_Value()") handle __net_value(handle);
__cli_import("string System.String::Concat(string, utf8, string)") handle __net_join(handle, const char *, handle);
__cli_import("int32 " ENVIRONMENT "get_ProcessorCount()") int __net_processors(void);
__cli_import("int32 " ENVIRONMENT "get_SystemPageSize()") int __net_page_size(void);
__cli_import("int32 [System.Runtime]" ENVIRONMENT "get_ProcessId()") int __net_process_id(void);
__cli_import("bool [System.Runtime]" ENVIRONMENT "get_IsPrivilegedProcess()") bool __net_is_privileged(void);
__cli_import("string " ENVIRONMENT "get_MachineName()") handle __net_machine_name(void);
__cli_import("class System.OperatingSystem " ENVIRONMENT "get_OSVersion()") handle __net_system(void);
__cli_import("instance class System.Version System.OperatingSystem::get_Version()") handle __net_system_version(handle);
__cli_import("instance string System.Object::ToString()") handle __net_describe(handle);
__cli_import("enum System.Runtime.InteropServices.Architecture " INFORMATION "get_OSArchitecture()")
int __net_architecture(void);
__cli_import("class " PROCESS " " PROCESS "::GetCurrentProcess()") handle __net_this_process(void);
__cli_import("try class " PROCESS " " PROCESS "::GetProcessById(int32)") handle __net_find_process(int, handle *);
__cli_import("try instance void " PROCESS "::Kill()") void __net_kill(handle, handle *);
__cli_import("instance int32 " PROCESS "::get_Id()") int __net_id(handle);
__cli_import("class System.Reflection.Assembly System.Reflection.Assembly::GetEntryAssembly()")
handle __net_program(void);
__cli_import("instance string System.Reflection.Assembly::get_Location()") handle __net_location(handle);
__cli_import("class System.AppDomain System.AppDomain::get_CurrentDomain()") handle __net_domain(void);
__cli_import("instance void System.AppDomain::add_ProcessExit(event System.EventHandler)")
void __net_on_exit(handle, void (*)(void *, handle), void *);
__cli_import("try class " SIGNALS "Registration " SIGNALS "Registration::Create(enum " SIGNALS
             ", handler System.Action`1<class " SIGNALS "Context>)")
handle __net_catch_signal(int, void (*)(void *, handle), void *, handle *);
__cli_import("instance void " SIGNALS "Context::set_Cancel(bool)") void __net_cancel_default(handle, bool);
__cli_import("new System.Threading.Timer(handler System.Threading.TimerCallback, object, int64, int64)")
handle __net_new_timer(void (*)(void *, handle), void *, handle state, i64 delay, i64 period);
__cli_import("instance void System.Threading.Timer::Dispose()") void __net_stop_timer(handle);
__cli_import("instance enum " PROCESS "PriorityClass " PROCESS "::get_PriorityClass()") int __net_priority(handle);
__cli_import("try instance void " PROCESS "::set_PriorityClass(enum " PROCESS "PriorityClass)")
void __net_set_priority(handle, int, handle *);
__cli_import("class " RANDOM " " RANDOM "::Create()") handle __net_new_generator(void);
__cli_import("instance void " RANDOM "::GetBytes(uint8[])") void __net_fill_randomly(handle, handle);

/* The start and the end */

void __sys_start(char **argv) {}

static void finish_library(void *unused, handle event) {
    release(event);
    __finish();
}

void __sys_finish_at_unload(void) {
    handle domain = __net_domain();
    __net_on_exit(domain, finish_library, NULL);
    release(domain);
}

void __sys_exit(int status) {
    __net_exit(status);
    __builtin_trap();
}

static void print_stack_trace(void) {
    char *trace = __take_text(__net_stack_trace());
    if (!trace) return;
    size_t length = strlen(trace);
    trace[length] = '\n';
    __sys_write(2, trace, length + 1, AT_POSITION);
}

/* .NET can end itself by one signal, SIGABRT, and then prints a stack trace without line numbers.
 * Shells read a status of 128 + n as signal n. */
void __sys_die_by_signal(int number) {
    if (number == SIGABRT && (__net_has_line_numbers() || !is_modern())) print_stack_trace();
    if (number == SIGABRT && is_modern()) __net_fail_fast("abort");
    _Exit(128 + number);
}

const char *__anycc_executable_path(void) {
    handle assembly = __net_program();
    char *path = assembly ? __take_text(__net_location(assembly)) : NULL;
    release(assembly);
    return path;
}

/* Signals from outside */

static const signed char dotnet_signals[NSIG] = {
    [SIGHUP] = -1, [SIGINT] = -2, [SIGQUIT] = -3, [SIGTERM] = -4, [SIGCONT] = -6, [SIGWINCH] = -7, [SIGTSTP] = -10,
};
#define LONGEST_TIMER 4294967 /* seconds */

static volatile u8 routes[NSIG];
static handle registrations[NSIG];

static void receive_signal(void *argument, handle context) {
    int number = (int)(size_t)argument;
    if (routes[number] == SIGNAL_DELIVER) {
        __net_cancel_default(context, true);
        __deliver_signal(number);
    }
    release(context);
}

void __sys_route_signal(int number, enum signal_action action) {
    routes[number] = action;
    if (action == SIGNAL_DEFAULT || !dotnet_signals[number] || registrations[number] || !is_modern()) return;
    handle error;
    registrations[number] = __net_catch_signal(dotnet_signals[number], receive_signal, (void *)(size_t)number, &error);
    if (error) release(error);
}

int __sys_send_signal(int id, int number) {
    handle error, process = __net_find_process(id, &error);
    if (process && number == SIGKILL) __net_kill(process, &error);
    release(process);
    release(error);
    return !process ? -ESRCH : error || (number && number != SIGKILL) ? -EPERM : 0;
}

static handle alarm_timer;
static i64 alarm_time;

static void ring_alarm(void *unused, handle state) { __deliver_signal(SIGALRM); }

int __sys_set_alarm(unsigned seconds) {
    i64 now = __sys_monotonic_time(), left = alarm_time > now ? (alarm_time - now - 1) / BILLION + 1 : 0;
    if (alarm_timer) __net_stop_timer(alarm_timer);
    release(alarm_timer);
    alarm_time = now + (i64)seconds * BILLION;
    alarm_timer = seconds ? __net_new_timer(ring_alarm, NULL, NULL, MIN(seconds, LONGEST_TIMER) * 1000LL, -1) : NULL;
    return (int)left;
}

/* The environment */

struct variable {
    char *name, *value;
    struct variable *next;
};

char *__sys_get_variable(const char *name) {
    static struct variable *known;
    char *value = __take_text(__net_variable(name));
    if (!value) return NULL;
    struct variable *entry = known;
    while (entry && (strcmp(entry->name, name) != 0 || strcmp(entry->value, value) != 0)) entry = entry->next;
    if (entry) {
        free(value);
        return entry->value;
    }
    char *copy = __duplicate(name, strlen(name));
    if (copy && (entry = malloc(sizeof *entry))) {
        *entry = (struct variable){copy, value, known};
        known = entry;
    }
    return value;
}

char **__sys_variables(void) {
    handle dictionary = __net_variables(), entries = __net_enumerate(dictionary);
    char **table = calloc(__net_entry_count(dictionary) + 1, sizeof *table);
    for (size_t count = 0; table && __net_next_entry(entries);) {
        handle name = __net_key(entries), value = __net_value(entries);
        if ((table[count] = __take_text(__net_join(name, "=", value)))) count++;
        release(name);
        release(value);
    }
    release(entries);
    release(dictionary);
    return table;
}

void __sys_set_variable(const char *name, const char *value) {
    handle error;
    __net_set_variable(name, value, &error);
    release(error);
}

/* Identity */

i64 __process_status(const char *label, int skipped, int base) {
    char *text = __sys_read_text("/proc/self/status"), *at = text;
    size_t length = strlen(label);
    while (at && *at && strncmp(at, label, length) != 0) at++;
    i64 value = -1;
    if (at && *at)
        for (at += length; skipped >= 0; skipped--) value = strtoll(at, &at, base);
    free(text);
    return value;
}

static int process_id(void) {
    if (is_modern()) return __net_process_id();
    handle process = __net_this_process();
    int id = __net_id(process);
    release(process);
    return id;
}

#define NOBODY 65534

int __sys_identity(enum identity which) {
    static int known[EFFECTIVE_GROUP_ID + 1]; /* each plus one */
    if (known[which]) return known[which] - 1;
    bool is_effective = which == EFFECTIVE_USER_ID || which == EFFECTIVE_GROUP_ID;
    i64 id =
        which == PROCESS_ID ? process_id() : __process_status(which < GROUP_ID ? "Uid:" : "Gid:", is_effective, 10);
    if (id < 0) id = is_modern() && __net_is_privileged() ? 0 : NOBODY;
    known[which] = (int)id + 1;
    return (int)id;
}

int __sys_system_names(struct utsname *names) {
    static const char *const machines[] = {"i686",  "x86_64",      "armv7l", "aarch64", "wasm32",
                                           "s390x", "loongarch64", "armv6l", "ppc64le", "riscv64"};
    *names = (struct utsname){0};
    strcpy(names->sysname, is_windows()                          ? "Windows"
                           : __attributes("/proc/sys/kernel") >= 0 ? "Linux"
                           : __attributes("/System/Library") >= 0  ? "Darwin"
                                                                   : "Unix");
    unsigned machine = __net_architecture();
    strcpy(names->machine, machine < COUNT_OF(machines) ? machines[machine] : "unknown");
    handle system = __net_system(), version = __net_system_version(system);
    __take_text_into(__net_describe(version), names->release, sizeof names->release);
    __take_text_into(__net_describe(system), names->version, sizeof names->version);
    release(version);
    release(system);
    return MIN(__take_text_into(__net_machine_name(), names->nodename, sizeof names->nodename), 0);
}

/* .NET has six priorities. */
static const struct {
    int niceness, priority;
} priorities[] = {{-19, 0x100}, {-11, 0x80}, {-6, 0x8000}, {0, 0x20}, {10, 0x4000}, {19, 0x40}};

int __sys_niceness(void) {
    handle process = __net_this_process();
    int priority = __net_priority(process);
    release(process);
    for (size_t i = 0; i < COUNT_OF(priorities); i++)
        if (priorities[i].priority == priority) return priorities[i].niceness;
    return 0;
}

int __sys_set_niceness(int niceness) {
    size_t i = 0;
    while (i + 1 < COUNT_OF(priorities) && priorities[i].niceness < niceness) i++;
    handle error, process = __net_this_process();
    __net_set_priority(process, priorities[i].priority, &error);
    release(process);
    release(error);
    return error ? -EACCES : 0;
}

int __sys_processors(void) { return __net_processors(); }
int __sys_page_size(void) { return __net_page_size(); }

int __sys_random(void *buffer, size_t size) {
    int fd = __sys_open("/dev/urandom", O_RDONLY, 0);
    if (fd >= 0) {
        i64 count = __sys_read(fd, buffer, size, AT_POSITION);
        __sys_close(fd);
        return count == (i64)size ? 0 : -EIO;
    }
    handle generator = __net_new_generator(), bytes = __net_new_bytes(size);
    __net_fill_randomly(generator, bytes);
    __net_copy_from_array(bytes, 0, buffer, size);
    release(bytes);
    release(generator);
    return 0;
}
