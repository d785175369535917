class_name FeintlabController
## feintlab's reactive NPC.
##
## Call `load_policy` once, `begin` for each bout, and `decide` on every tick, 60 a second.
## A move is an index into that fighter's `moves` in npc.json. Tell the controller the truth as it
## is now: it delays what it sees of the opponent, and takes a feint for its attack until the reveal.

# The policy's words: a header, each fighter's moves, the views, and their odds.
enum { BEAT = 4, REACTION, GUARD, GRID, ROPES, NEAREST, FURTHEST, DOWN, OWN, OTHER, VIEWS, HEADER }
enum { VISIBLE, FEINT_OF, REVEAL, TOTAL, LOCK, GROUP, CHAIN, POSES }

const NO_MOVE = -1
const MOVE_WORDS = 41
const FELT = 126


## A fighter before this tick's inputs.
class Fighter:
	var move := -1  ## What it is doing; NO_MOVE when idle, or reeling from a hit.
	var start_tick := 0  ## When that began. A feint keeps its attack's, a guard its first.
	var free_tick := 0  ## When it can act again, or last became able to.
	var is_down := false
	var place_mm := 0  ## From the ring's middle towards its own ropes. A step counts once over.


## The loaded policy. Hand it to other controllers to share it.
var words := []
## Beats on which it was free in a state that the solved fight never has, and so guarded.
## More than a few in a round mean that the game's rules differ from those in npc.json.
var unknown_views := 0

var _dice := 1
var _last_tick := -1000
var _seen := [[0, 0], [0, 0]]  # the opponent's pose and place, for the next two beats
var _felt := [-1, 0, 0]  # the last contact's tick, and the opponent's free tick and place then
var _feint_tick := 0
var _move := -1  # its own last move, until it is hit
var _input_tick := -1
var _start_tick := 0
var _end_tick := 0


## Takes the bytes of npc_policy.bytes. Returns what is wrong with them, or "".
func load_policy(bytes) -> String:
	var stream := StreamPeerBuffer.new()
	stream.data_array = bytes
	var read := []
	var sum := 0
	for _index in range(bytes.size() >> 2):
		read.append(stream.get_32())
		sum += read[-1]
	if read.size() < HEADER or read[0] != 0x43504E46:
		return "not a feintlab policy"
	if read[1] != 2:
		return "use the controller that was written with this policy"
	if 4 * read[2] != bytes.size() or (sum & 0x7FFFFFFF) != 0:
		return "the policy is damaged"
	words = read
	return ""


## Starts a bout. A seed and a bout give the same inputs.
func begin(bout_seed: int) -> void:
	_dice = _larger(bout_seed & 0xFFFFFFFF, 1)
	_last_tick = -1000
	_felt = [-1, 0, 0]
	_feint_tick = 0
	_move = NO_MOVE
	unknown_views = 0


## Moves start on these ticks, the player's too: one who starts between them beats the NPC.
## A held guard drops on a beat that does not give it again.
func is_beat(tick: int) -> bool:
	return tick % words[BEAT] == 0


## The move to start on `tick`, or NO_MOVE. Ticks rise from 0 or more, and may skip a break.
## `contact` is whether a blow of either fighter hit, or was stopped, on the tick before.
func decide(tick: int, own: Fighter, opponent: Fighter, contact: bool) -> int:
	var ropes: int = words[ROPES]
	var own_move: int = own.move if own.move >= 0 and own.move < words[OWN] else NO_MOVE
	var own_mm := _snap(own.place_mm, words[NEAREST] - ropes, ropes)
	var most_mm := _smaller(words[FURTHEST] - own_mm, ropes)
	var other_mm := _snap(opponent.place_mm, words[NEAREST] - own_mm, most_mm)

	# What it sees now reaches it a reaction time later.
	for then in range(_larger(_last_tick, tick - words[REACTION]), tick):
		if is_beat(then + words[REACTION]):
			_seen[(then + words[REACTION]) / words[BEAT] % 2] = [_see(opponent, then), other_mm]
	_last_tick = tick
	if own_move != NO_MOVE:
		if own_move != _move or own.start_tick != _start_tick:
			_input_tick = tick - 1
		_move = own_move
		_start_tick = own.start_tick
		_end_tick = tick
		if _number(_move, FEINT_OF) != NO_MOVE:
			_feint_tick = _start_tick + _number(_move, LOCK)
	if contact:
		_move = own_move
		_feint_tick = 0
		_felt = [tick - 1, opponent.free_tick, other_mm]
	if not is_beat(tick):
		return NO_MOVE

	var other: Array = _seen[tick / words[BEAT] % 2]
	if _felt[0] >= _larger(tick - words[BEAT], 0):
		other = [FELT | _beats(_felt[1] - tick, 63) << 11, _felt[2]]
	# With no pose now, it recalls the one that it has just left, or the feint that it just gave.
	var key := _own_pose(own, tick)
	var has_left: bool = key == 0 and own.free_tick <= tick - words[BEAT]
	if has_left:
		key = _own_pose(own, tick - words[BEAT])
	elif key == 0 and _input_tick == tick - words[BEAT]:
		key = _move + 1
	key = (key & 0x7FF) | _beats(_feint_tick - tick, 15) << 11
	if _move != NO_MOVE:
		var chain: int = _number(_move, CHAIN) - _larger(tick - own.free_tick, 0)
		if chain > 0:
			key |= _number(_move, GROUP) << 15 | _beats(chain, 3) << 20
	key |= other[0] << 22 | (own_mm + ropes) / 10 << 39 | (other[1] + ropes) / 10 << 49
	key |= int(own.free_tick == tick) << 59 | int(has_left) << 60
	return _choose(key, tick >= own.free_tick)


## The first line of npc_trace.csv on which this gives another input, or 0 for none.
func first_wrong_line(trace: String) -> int:
	var lines = trace.strip_edges().split("\n")
	var pair := [Fighter.new(), Fighter.new()]
	for line in range(1, lines.size()):
		var cells := []
		for cell in lines[line].split(","):
			cells.append(int(cell))
		if cells.size() < 14:
			return line + 1
		if cells[0] != 0:
			begin(cells[0])
		for side in range(2):
			pair[side].move = cells[2 + 5 * side]
			pair[side].start_tick = cells[3 + 5 * side]
			pair[side].free_tick = cells[4 + 5 * side]
			pair[side].is_down = cells[5 + 5 * side] != 0
			pair[side].place_mm = cells[6 + 5 * side]
		if decide(cells[1], pair[0], pair[1], cells[12] != 0) != cells[13]:
			return line + 1
	return 2 if lines.size() < 2 else 0


# The opponent's moves are numbered on from the NPC's.
func _number(move: int, field: int) -> int:
	return words[HEADER + move * MOVE_WORDS + field]


func _beats(ticks: int, most: int) -> int:
	return 0 if ticks <= 0 else _smaller((ticks - 1) / words[BEAT] + 1, most)


# The nearest place that the solved fight has.
func _snap(place_mm: int, least: int, most: int) -> int:
	var past := _smaller(_larger(place_mm, least), most) - least
	return least + (past + words[GRID] / 2) / words[GRID] * words[GRID]


func _pose(move: int, age_ticks: int, busy_ticks: int, is_down: bool) -> int:
	var busy := _beats(busy_ticks, 63)
	if move == NO_MOVE:
		return busy << 11 | (words[DOWN] if is_down and busy > 0 else 0)
	return busy << 11 | _number(move, POSES + 2 * _beats(age_ticks, 16) + int(busy > 0))


func _own_pose(own: Fighter, tick: int) -> int:
	var shown: int = _move if tick - words[BEAT] + 1 < _end_tick else NO_MOVE
	return _pose(shown, tick - _start_tick, own.free_tick - tick, own.is_down)


# The opponent's pose on tick `then`, with times counted from the beat before it will be acted on.
func _see(other: Fighter, then: int) -> int:
	var from: int = then + words[REACTION] - words[BEAT]
	var age: int = then - other.start_tick
	var free_tick: int = other.free_tick
	var move: int = NO_MOVE
	if other.move >= 0 and other.move < words[OTHER]:
		move = other.move + words[OWN]
		if _number(move, FEINT_OF) != NO_MOVE and age <= _number(move, REVEAL):
			move = _number(move, FEINT_OF) + words[OWN]
			free_tick = other.start_tick + _number(move, TOTAL)
		if age < _number(move, VISIBLE):
			move = NO_MOVE
			free_tick = 0
	return _pose(move, from - other.start_tick, free_tick - from, other.is_down)


func _choose(key: int, is_free: bool) -> int:
	_dice ^= (_dice << 13) & 0xFFFFFFFF
	_dice ^= _dice >> 17
	_dice ^= (_dice << 5) & 0xFFFFFFFF
	var low := 0
	var high: int = words[VIEWS]
	while low < high:
		var middle := (low + high) >> 1
		var at: int = HEADER + (words[OWN] + words[OTHER]) * MOVE_WORDS + 3 * middle
		var found: int = words[at] << 30 | words[at + 1]
		if found == key:
			var entry: int = words[at + 2]
			while (words[entry] >> 8) < (_dice >> 16):
				entry += 1
			return (words[entry] & 0xFF) - 1
		if found < key:
			low = middle + 1
		else:
			high = middle
	unknown_views += int(is_free)
	return words[GUARD] if is_free else NO_MOVE


func _smaller(a: int, b: int) -> int:
	return a if a < b else b


func _larger(a: int, b: int) -> int:
	return a if a > b else b
