// feintlab's reactive NPC, for Unity or any other C#. It uses nothing of an engine's.
//
//     var policy = new Feintlab.Policy(bytes);          // of npc_policy.bytes; one for all NPCs
//     var npc = new Feintlab.Controller(policy, seed);  // a new one for each bout
//     int move = npc.Decide(tick, self, opponent, contact);  // on every tick, 60 a second
//
// A move is an index into that fighter's `moves` in npc.json. Tell the controller the truth as it
// is now: it delays what it sees of the opponent, and takes a feint for its attack until the
// reveal. It uses whole numbers only, and Decide allocates nothing.
using System;
using System.Globalization;

namespace Feintlab
{
    // A fighter before this tick's inputs. Start from Fighter.Idle, since 0 is a move.
    public struct Fighter
    {
        public const int NoMove = -1;
        public int Move;       // what it is doing; NoMove when idle, or reeling from a hit
        public int StartTick;  // when that began. A feint keeps its attack's, a guard its first.
        public int FreeTick;   // when it can act again, or last became able to
        public bool IsDown;
        public int PlaceMm;    // from the ring's middle towards its own ropes. A step counts once over.

        public static Fighter Idle(int placeMm) => new Fighter { Move = NoMove, PlaceMm = placeMm };
    }

    public sealed class Policy
    {
        internal readonly int[] Words;

        public Policy(byte[] bytes)
        {
            Words = new int[bytes.Length / 4];
            Buffer.BlockCopy(bytes, 0, Words, 0, 4 * Words.Length);
            long sum = 0;
            foreach (int word in Words) sum += word;
            if (Words.Length < 15 || Words[0] != 0x43504E46) throw new FormatException("not a feintlab policy");
            if (Words[1] != 2) throw new FormatException("use the controller that was written with this policy");
            if (4L * Words[2] != bytes.Length || (sum & int.MaxValue) != 0) throw new FormatException("the policy is damaged");
        }
    }

    public sealed class Controller
    {
        // The policy's words: a header, each fighter's moves, the views, and their odds.
        const int Beat = 4, Reaction = 5, Guard = 6, Grid = 7, Ropes = 8, Nearest = 9, Furthest = 10, Down = 11;
        const int OwnMoves = 12, OtherMoves = 13, Views = 14, HeaderWords = 15;
        const int Visible = 0, FeintOf = 1, Reveal = 2, Total = 3, Lock = 4, Group = 5, Chain = 6, Poses = 7;
        const int MoveWords = 41, Felt = 126, NoMove = Fighter.NoMove;
        struct Sight { public int Pose, PlaceMm; }

        readonly int[] words;
        uint dice;
        Sight seenEven, seenOdd;  // for the next two beats
        Fighter felt;             // the opponent, as the last contact left them
        int lastTick = -1000, feltTick = -1, feintTick;
        int move = NoMove, inputTick = -1, startTick, endTick;  // its own last move, until it is hit

        // A seed and a bout give the same inputs.
        public Controller(Policy policy, uint seed) { words = policy.Words; dice = Math.Max(seed, 1); }

        // Beats on which it was free in a state that the solved fight never has, and so guarded.
        // More than a few in a round mean that the game's rules differ from those in npc.json.
        public int UnknownViews { get; private set; }

        // Moves start on these ticks, the player's too: one who starts between them beats the NPC.
        // A held guard drops on a beat that does not give it again.
        public bool IsBeat(int tick) => tick % words[Beat] == 0;

        // To save it, or roll back.
        public Controller Copy() => (Controller)MemberwiseClone();

        // The move to start on `tick`, or NoMove. Ticks rise from 0 or more, and may skip a break.
        // `contact` is whether a blow of either fighter hit, or was stopped, on the tick before.
        public int Decide(int tick, Fighter self, Fighter opponent, bool contact)
        {
            int beat = words[Beat], ropes = words[Ropes], reaction = words[Reaction];
            if (self.Move < 0 || self.Move >= words[OwnMoves]) self.Move = NoMove;
            if (opponent.Move < 0 || opponent.Move >= words[OtherMoves]) opponent.Move = NoMove;
            int ownMm = Snap(self.PlaceMm, words[Nearest] - ropes, ropes);
            opponent.PlaceMm = Snap(opponent.PlaceMm, words[Nearest] - ownMm, Math.Min(words[Furthest] - ownMm, ropes));

            // What it sees now reaches it a reaction time later.
            for (int then = Math.Max(lastTick, tick - reaction); then < tick; then++)
            {
                if (!IsBeat(then + reaction)) continue;
                if ((then + reaction) / beat % 2 == 0) seenEven = See(opponent, then);
                else seenOdd = See(opponent, then);
            }
            lastTick = tick;
            if (self.Move != NoMove)
            {
                if (self.Move != move || self.StartTick != startTick) inputTick = tick - 1;
                move = self.Move; startTick = self.StartTick; endTick = tick;
                if (Number(move, FeintOf) != NoMove) feintTick = startTick + Number(move, Lock);
            }
            if (contact) { move = self.Move; feintTick = 0; feltTick = tick - 1; felt = opponent; }
            if (!IsBeat(tick)) return NoMove;

            Sight other = tick / beat % 2 == 0 ? seenEven : seenOdd;
            if (feltTick >= Math.Max(tick - beat, 0))
                other = new Sight { Pose = Felt | Beats(felt.FreeTick - tick, 63) << 11, PlaceMm = felt.PlaceMm };
            // With no pose now, it recalls the one that it has just left, or the feint that it just gave.
            int own = OwnPose(self, tick);
            bool hasLeft = own == 0 && self.FreeTick <= tick - beat;
            if (hasLeft) own = OwnPose(self, tick - beat);
            else if (own == 0 && inputTick == tick - beat) own = move + 1;
            own = (own & 0x7FF) | Beats(feintTick - tick, 15) << 11;
            int chain = move == NoMove ? 0 : Number(move, Chain) - Math.Max(tick - self.FreeTick, 0);
            if (chain > 0) own |= Number(move, Group) << 15 | Beats(chain, 3) << 20;
            long place = (ownMm + ropes) / 10 | (other.PlaceMm + ropes) / 10 << 10;
            place += (self.FreeTick == tick ? 1 << 20 : 0) + (hasLeft ? 1 << 21 : 0);
            return Choose(own + ((long)other.Pose << 22) + (place << 39), tick >= self.FreeTick);
        }

        // The first line of npc_trace.csv on which a controller gives another input, or 0 for none.
        public static int FirstWrongLine(Policy policy, string trace)
        {
            string[] lines = trace.Trim().Split('\n');
            var npc = new Controller(policy, 1);
            for (int line = 1; line < lines.Length; line++)
            {
                string[] cells = lines[line].Split(',');
                if (cells.Length < 14) return line + 1;
                Func<int, int> cell = at => int.Parse(cells[at], CultureInfo.InvariantCulture);
                Func<int, Fighter> fighter = at => new Fighter {
                    Move = cell(at), StartTick = cell(at + 1), FreeTick = cell(at + 2), IsDown = cell(at + 3) != 0, PlaceMm = cell(at + 4) };
                if (cells[0] != "0") npc = new Controller(policy, uint.Parse(cells[0], CultureInfo.InvariantCulture));
                if (npc.Decide(cell(1), fighter(2), fighter(7), cell(12) != 0) != cell(13)) return line + 1;
            }
            return lines.Length < 2 ? 2 : 0;
        }

        // The opponent's moves are numbered on from the NPC's.
        int Number(int index, int field) => words[HeaderWords + index * MoveWords + field];

        int Beats(int ticks, int most) => ticks <= 0 ? 0 : Math.Min((ticks - 1) / words[Beat] + 1, most);

        // The nearest place that the solved fight has.
        int Snap(int placeMm, int least, int most)
        {
            int past = Math.Min(Math.Max(placeMm, least), most) - least, grid = words[Grid];
            return least + (past + grid / 2) / grid * grid;
        }

        int Pose(int index, int ageTicks, int busyTicks, bool isDown)
        {
            int busy = Beats(busyTicks, 63);
            if (index == NoMove) return busy << 11 | (isDown && busy > 0 ? words[Down] : 0);
            return busy << 11 | Number(index, Poses + 2 * Beats(ageTicks, 16) + Math.Min(busy, 1));
        }

        int OwnPose(Fighter self, int tick)
        {
            int shown = tick - words[Beat] + 1 < endTick ? move : NoMove;
            return Pose(shown, tick - startTick, self.FreeTick - tick, self.IsDown);
        }

        // The opponent on tick `then`, with times counted from the beat before it will be acted on.
        Sight See(Fighter other, int then)
        {
            int from = then + words[Reaction] - words[Beat], age = then - other.StartTick;
            int index = other.Move == NoMove ? NoMove : other.Move + words[OwnMoves], freeTick = other.FreeTick;
            if (index != NoMove && Number(index, FeintOf) != NoMove && age <= Number(index, Reveal))
            {
                index = Number(index, FeintOf) + words[OwnMoves];
                freeTick = other.StartTick + Number(index, Total);
            }
            if (index != NoMove && age < Number(index, Visible)) { index = NoMove; freeTick = 0; }
            return new Sight { Pose = Pose(index, from - other.StartTick, freeTick - from, other.IsDown), PlaceMm = other.PlaceMm };
        }

        int Choose(long key, bool isFree)
        {
            dice ^= dice << 13; dice ^= dice >> 17; dice ^= dice << 5;
            int views = HeaderWords + (words[OwnMoves] + words[OtherMoves]) * MoveWords;
            for (int low = 0, high = words[Views]; low < high;)
            {
                int middle = (low + high) / 2, at = views + 3 * middle;
                long found = ((long)words[at] << 30) + words[at + 1];
                if (found == key)
                {
                    int entry = words[at + 2];
                    while (words[entry] >> 8 < dice >> 16) entry++;
                    return (words[entry] & 0xFF) - 1;
                }
                if (found < key) low = middle + 1;
                else high = middle;
            }
            if (isFree) UnknownViews++;
            return isFree ? words[Guard] : NoMove;
        }
    }
}
