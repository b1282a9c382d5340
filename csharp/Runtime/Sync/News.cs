using System.Collections.Generic;
using System.Linq;

namespace Reprise.Client
{
    public enum NewsKind
    {
        /// <summary>There is a game to draw, or to draw afresh under a new pack or new rules.</summary>
        Opened = 1,
        /// <summary>Time away was resolved.</summary>
        CaughtUp,
        Patched,
        /// <summary>A purchase, another command from your server, or mail is now in the game.</summary>
        Landed,
        /// <summary>The server's save differed, and has replaced this device's.</summary>
        Corrected,
        /// <summary>Some commands did not reach the save.</summary>
        HandedBack,
    }

    public enum MailKind
    {
        None,
        Mail = 4,
        /// <summary>Mail that the rules could not refuse.</summary>
        AssuredMail,
        /// <summary>The save's own mail, come back.</summary>
        Return,
        /// <summary>Mail that was taken out of the save, after a restore.</summary>
        TakeBack,
    }

    /// <summary>A command that did not reach the save.</summary>
    public sealed class Refusal
    {
        internal Refusal(Fields message)
        {
            Tick = message.Signed(2);
            Command = message.Text(3);
            Reason = message.Text(4);
        }

        public long Tick { get; }

        /// <summary>On one line, for a person.</summary>
        public string Command { get; }

        public string Reason { get; }
    }

    /// <summary>Something that a sync has to tell. What is not of its kind is empty.</summary>
    public sealed class News
    {
        internal News(Fields message)
        {
            Kind = (NewsKind)message.Unsigned(1);
            Recaps = message.Texts(2);
            Text = message.Text(3);
            LostToCapMs = message.Signed(4);
            Command = message.Text(5);
            Counter = message.Unsigned(6);
            Recording = message.Bytes(7);
            Refusals = message.All(8).Select(bytes => new Refusal(new Fields(bytes))).ToArray();
            Events = message.Texts(9);
            EarlierText = message.Text(10);
            Mail = message.Text(11);
            MailKind = (MailKind)message.Unsigned(12);
        }

        public NewsKind Kind { get; }

        /// <summary>Caught up: the game's Recap, for each pack that was in force.</summary>
        public IReadOnlyList<string> Recaps { get; }

        /// <summary>Caught up: the same in lines.</summary>
        public string Text { get; }

        /// <summary>Caught up: the lines for earlier rules, which have no Recap.</summary>
        public string EarlierText { get; }

        /// <summary>Caught up: the time that was past the cap.</summary>
        public long LostToCapMs { get; }

        /// <summary>Landed: the game's Command.</summary>
        public string Command { get; }

        /// <summary>Landed: in place of a command, the body of a piece of mail.</summary>
        public string Mail { get; }

        /// <summary>Landed: whether that mail came, came back or was taken back.</summary>
        public MailKind MailKind { get; }

        /// <summary>Landed: the notable events that it raised.</summary>
        public IReadOnlyList<string> Events { get; }

        /// <summary>Corrected: that of the server's save.</summary>
        public ulong Counter { get; }

        /// <summary>Corrected: after a desync, the play's recording, if it has one.</summary>
        public byte[] Recording { get; }

        /// <summary>Handed back: the commands, each with the reason.</summary>
        public IReadOnlyList<Refusal> Refusals { get; }
    }
}
