using System;
using System.Collections.Generic;

/// <summary>Runs the tests. test_csharp.py lays out their files, and serves their players.</summary>
static class Checks
{
    public const string MineCopper = "{\"start\": {\"activity\": \"copper-vein\"}}";

    static int failures;

    public static void Run(Action test)
    {
        try
        {
            test();
            Console.WriteLine($"ok {test.Method.Name}");
        }
        catch (Exception error)
        {
            Console.WriteLine($"FAILED {test.Method.Name}: {error}");
            ++failures;
        }
    }

    public static void Equal<T>(T expected, T actual)
    {
        if (!EqualityComparer<T>.Default.Equals(expected, actual))
            throw new InvalidOperationException($"expected {expected}, got {actual}");
    }

    public static void Contains(string part, string text)
    {
        if (!text.Contains(part)) throw new InvalidOperationException($"expected {part} in {text}");
    }

    public static T Throws<T>(Action action)
        where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            return error;
        }
        throw new InvalidOperationException($"expected {typeof(T).Name}");
    }

    static int Main(string[] arguments)
    {
        PlayTests.RunAll();
        SyncTests.RunAll(arguments[0]);
        return failures == 0 ? 0 : 1;
    }
}
