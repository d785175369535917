// As check.cpp.
using System;
using System.IO;

static class Check
{
    static void Main(string[] paths)
    {
        try
        {
            var policy = new Feintlab.Policy(File.ReadAllBytes(paths[0]));
            Console.Write(Feintlab.Controller.FirstWrongLine(policy, File.ReadAllText(paths[1])));
        }
        catch (FormatException error) { Console.Write(error.Message); }
    }
}
