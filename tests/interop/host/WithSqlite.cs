using System;
using Anycc.Runtime;
using Sqlite;
using static Sqlite.Api;

static class WithSqlite
{
    public static CPtr<sqlite3> Open()
    {
        CPtr<sqlite3> db = default;
        sqlite3_open(":memory:", ref db);
        return db;
    }

    public static void PrintRows(CPtr<sqlite3> db, string sql)
    {
        CPtr<byte> error = default;
        FuncPtr<sqlite3_exec_callback> print = new((_, count, values, names) =>
        {
            for (int i = 0; i < count; i++) Console.Write((values[i].AsString() ?? "null") + (i + 1 < count ? "|" : "\n"));
            return 0;
        });
        if (sqlite3_exec(db, sql, print, default, ref error) != SQLITE_OK) Console.WriteLine(error.AsString());
        sqlite3_free(error);
    }

    public static void Values()
    {
        var db = Open();
        sqlite3_exec(db, "create table things(name, data, size)"u8, default, default, default);
        CPtr<sqlite3_stmt> insert = default;
        sqlite3_prepare_v2(db, "insert into things values (?, ?, ?)", -1, ref insert, default);
        sqlite3_bind_text(insert, 1, "héllo 😀", -1, SQLITE_TRANSIENT);
        sqlite3_bind_blob(insert, 2, new byte[] { 0, 1, 255 }, 3, SQLITE_TRANSIENT);
        sqlite3_bind_int64(insert, 3, long.MinValue);
        Console.WriteLine(sqlite3_step(insert) == SQLITE_DONE);
        sqlite3_finalize(insert);
        PrintRows(db, "select name, length(name), hex(data), size, null from things");
        PrintRows(db, "select * from nowhere");
        Console.WriteLine(sqlite3_version.AsString() == SQLITE_VERSION);
    }

    public static void Variadics()
    {
        var db = Open();
        var sql = sqlite3_mprintf("select %Q, %d, %lld, %.2f, %Q", "it's", -5, 1L << 40, 2.5, (string)null);
        PrintRows(db, sql.AsString());
        sqlite3_free(sql);
        var enabled = CPtr<int>.Allocate(1);
        sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_FKEY, 1, enabled);
        Console.WriteLine(enabled.Value);
        PrintRows(db, "pragma foreign_keys");
    }

    public static void Functions()
    {
        var db = Open();
        foreach (long factor in new[] { 2, 3 })
        {
            sqlite3_create_function(db, $"times{factor}", 1, SQLITE_UTF8, default,
                new((context, count, values) => sqlite3_result_int64(context, factor * sqlite3_value_int64(values[0]))),
                default, default);
        }
        GC.Collect();
        PrintRows(db, "select times2(10), times3(10), times2(times3(7))");
    }

    public static void Exception()
    {
        var db = Open();
        try
        {
            sqlite3_exec(db, "select 1", new((_, _, _, _) => throw new FormatException("from C#")), default, default);
        }
        catch (FormatException error)
        {
            Console.WriteLine($"{error.Message} {error.StackTrace.Contains("sqlite3_exec")}");
        }
        // SQLite had no chance to finish its statement.
        Console.WriteLine(sqlite3_close(db) == SQLITE_BUSY);
        PrintRows(Open(), "select 'another connection works'");
    }
}
