// SQLite with no bindings, no native library and no unsafe code.
using Anycc.Runtime;
using Sqlite;
using static Sqlite.Api;

CPtr<sqlite3> db = default;
Check(sqlite3_open(":memory:", ref db));
Check(sqlite3_exec(db, "CREATE TABLE river(name TEXT, km INTEGER)", default, default, default));

CPtr<sqlite3_stmt> insert = Prepare("INSERT INTO river VALUES (?, ?)");
foreach (var (name, km) in new[] { ("Rhône", 814), ("Danube", 2850), ("Thames", 346) })
{
    Check(sqlite3_bind_text(insert, 1, name, -1, SQLITE_TRANSIENT));
    Check(sqlite3_bind_int(insert, 2, km));
    Check(sqlite3_step(insert), SQLITE_DONE);
    Check(sqlite3_reset(insert));
}
Check(sqlite3_finalize(insert));

CPtr<sqlite3_stmt> query = Prepare("SELECT name, km FROM river WHERE km > 500 ORDER BY km DESC");
while (sqlite3_step(query) == SQLITE_ROW)
    Console.WriteLine($"{sqlite3_column_text(query, 0).AsString()}: {sqlite3_column_int(query, 1)} km");
Check(sqlite3_finalize(query));
Check(sqlite3_close(db));

CPtr<sqlite3_stmt> Prepare(string sql)
{
    CPtr<sqlite3_stmt> statement = default;
    Check(sqlite3_prepare_v2(db, sql, -1, ref statement, default));
    return statement;
}

void Check(int status, int expected = SQLITE_OK)
{
    if (status != expected)
        throw new InvalidOperationException(sqlite3_errmsg(db).AsString());
}
