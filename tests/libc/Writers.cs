// Writers DATABASE JOURNAL_MODE THREADS TRANSACTIONS: each transaction adds ten rows of one batch, and then prints it.
using System;
using System.Threading;
using Anycc.Runtime;
using Sqlite;

static unsafe class Writers
{
    static void Main(string[] arguments)
    {
        var threads = new Thread[int.Parse(arguments[2])];
        for (int i = 0; i < threads.Length; i++)
        {
            threads[i] = new Thread(() => Write(arguments[0], arguments[1], int.Parse(arguments[3])));
            threads[i].Start();
        }
        foreach (var thread in threads) thread.Join();
    }

    static void Write(string path, string journalMode, int transactions)
    {
#if WIDE
        CPtr<sqlite3> database = default;
#else
        sqlite3* database = null;
#endif
        Api.sqlite3_open(path, ref database);
        Api.sqlite3_busy_timeout(database, 60000);
        void Execute(string statement)
        {
            if (Api.sqlite3_exec(database, statement, default, default, default) != Api.SQLITE_OK)
                throw new Exception(statement + ": " + ((CPtr<byte>)Api.sqlite3_errmsg(database)).AsString());
        }

        Execute($"pragma journal_mode = {journalMode}; pragma wal_autocheckpoint = 50; pragma cache_size = 2");
        for (int i = 0; i < transactions; i++)
        {
            var batch = Guid.NewGuid();
            Execute("begin immediate");
            for (int row = 0; row < 10; row++) Execute($"insert into entries values ('{batch}', randomblob(900))");
            Execute("update counter set batches = batches + 1; commit");
            Console.WriteLine(batch);
        }
        Api.sqlite3_close(database);
    }
}
