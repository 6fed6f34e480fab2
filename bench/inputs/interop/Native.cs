// gcc's builds through P/Invoke. On Linux, .NET passes a string as UTF-8, from the stack if it is short.
using System.Runtime.InteropServices;

static class Native
{
    const string Small = "short_call", Sqlite = "sqlite_reference";

    public const int SQLITE_ROW = 100;
    public const nint SQLITE_TRANSIENT = -1;

    [DllImport(Small)] public static extern uint mix(uint hash, uint value);
    [DllImport(Small)] public static extern uint mix_apart(uint hash, uint value);
    [DllImport(Small)] public static extern uint mix_text(uint hash, string text);

    [DllImport(Sqlite)] public static extern int sqlite3_open(string path, ref nint db);
    [DllImport(Sqlite)] public static extern int sqlite3_close(nint db);
    [DllImport(Sqlite)] public static extern int sqlite3_prepare_v2(nint db, string sql, int size, ref nint made, nint rest);
    [DllImport(Sqlite)] public static extern int sqlite3_bind_int64(nint statement, int index, long value);
    [DllImport(Sqlite)] public static extern int sqlite3_bind_double(nint statement, int index, double value);
    [DllImport(Sqlite)] public static extern int sqlite3_bind_text(nint statement, int index, string text, int size, nint free);
    [DllImport(Sqlite)] public static extern int sqlite3_step(nint statement);
    [DllImport(Sqlite)] public static extern int sqlite3_reset(nint statement);
    [DllImport(Sqlite)] public static extern int sqlite3_finalize(nint statement);
    [DllImport(Sqlite)] public static extern long sqlite3_column_int64(nint statement, int column);
}
