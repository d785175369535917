// The exported controller, for Python to call. A row has npc_trace.csv's first 13 columns.
#include "feintlab_controller.hpp"

namespace {
feintlab::Policy policy;
std::vector<feintlab::Controller> npcs;

feintlab::Fighter fighter(const std::int64_t* cells) {
    return {int(cells[0]), int(cells[1]), int(cells[2]), cells[3] != 0, int(cells[4])};
}
}  // namespace

extern "C" bool load(const char* bytes, int size, int bouts) {
    if (!policy.load(bytes, size).empty()) return false;
    npcs.assign(bouts, feintlab::Controller(policy, 1));
    return true;
}

// The rows take turns among the bouts.
extern "C" void decide(const std::int64_t* row, int rows, std::int64_t* inputs) {
    for (int at = 0, bout = 0; at < rows; ++at, row += 13) {
        if (row[0]) npcs[bout] = feintlab::Controller(policy, std::uint32_t(row[0]));
        inputs[at] = npcs[bout].decide(int(row[1]), fighter(row + 2), fighter(row + 7), row[12] != 0);
        if (++bout == int(npcs.size())) bout = 0;
    }
}
