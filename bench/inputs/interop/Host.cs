// Host WORKLOAD COUNT: prints a checksum. With NATIVE defined it calls gcc's builds, and otherwise anycc's.
using System;
#if NATIVE
using static Native;
using Database = nint;
using Statement = nint;
#else
using static ShortCall.Api;
using static Sqlite.Api;
using Database = Anycc.Runtime.CPtr<Sqlite.sqlite3>;
using Statement = Anycc.Runtime.CPtr<Sqlite.sqlite3_stmt>;
#endif

static class Host
{
    static void Main(string[] arguments)
    {
        uint count = uint.Parse(arguments[1]);
        Console.WriteLine(arguments[0] switch
        {
            "call" => Call(count),
            "call-apart" => CallApart(count),
            "call-with-text" => CallWithText(count),
            "insert" => Insert(count),
            _ => throw new ArgumentException(arguments[0]),
        });
    }

    static long Call(uint count)
    {
        uint hash = 1;
        for (uint i = 0; i < count; i++) hash = mix(hash, i);
        return hash;
    }

    static long CallApart(uint count)
    {
        uint hash = 1;
        for (uint i = 0; i < count; i++) hash = mix_apart(hash, i);
        return hash;
    }

    static long CallWithText(uint count)
    {
        uint hash = 1;
        for (uint i = 0; i < count; i++) hash = mix_text(hash, "a few words") + i;
        return hash;
    }

    static long Insert(uint count)
    {
        var names = new string[1000];
        for (int i = 0; i < names.Length; i++) names[i] = "customer " + i * 7919;
        Database db = default;
        sqlite3_open(":memory:", ref db);
        Execute(db, "create table orders(id integer primary key, customer text, price real)");
        Execute(db, "begin");
        Statement insert = Prepare(db, "insert into orders values (?, ?, ?)");
        for (uint i = 0; i < count; i++)
        {
            sqlite3_bind_int64(insert, 1, i);
            sqlite3_bind_text(insert, 2, names[i % names.Length], -1, SQLITE_TRANSIENT);
            sqlite3_bind_double(insert, 3, i % 400 * 0.25);
            sqlite3_step(insert);
            sqlite3_reset(insert);
        }
        sqlite3_finalize(insert);
        Execute(db, "commit");
        long checksum = Execute(db, "select sum(id + length(customer) + price) from orders where id % 1000 = 7");
        sqlite3_close(db);
        return checksum;
    }

    static Statement Prepare(Database db, string sql)
    {
        Statement statement = default;
        if (sqlite3_prepare_v2(db, sql, -1, ref statement, default) != 0) throw new InvalidOperationException(sql);
        return statement;
    }

    static long Execute(Database db, string sql)
    {
        Statement statement = Prepare(db, sql);
        long answer = sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
        sqlite3_finalize(statement);
        return answer;
    }
}
