#if EMPTY
return;
#else
System.Console.WriteLine("Hello, world!");
#endif
