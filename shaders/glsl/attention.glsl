// The interface of the attention kernels. A workgroup takes one head of one tile of queries, and
// walks over the keys with a running softmax, so no matrix of scores is ever stored.

CONSTANT(0, WIDTH, 64);   // of a head
CONSTANT(1, QUERIES, 32); // in a tile
CONSTANT(2, KEYS, 32);    // in a step

INPUT(5, uint, tables);
PARAMETERS {
    uint groups, heads, kvHeads, causal, tilesAt, outAt, qAt, kAt, vAt, probabilitiesAt, probabilityCols;
    float scale;
};

struct Tile {
    uint firstQuery, queries;
    uint keysAt;       // where tables lists the rows of the sequence's keys
    uint firstVisible; // how many keys the first query sees
    uint head;
};

Tile myTile() {
    uint at = tilesAt + 4 * (GROUP / heads);
    return Tile(tables[at], tables[at + 1], tables[at + 2], tables[at + 3], GROUP % heads);
}

uint visibleKeys(Tile tile, uint query) { return tile.firstVisible + causal * min(query, tile.queries - 1); }

// visibleToFour is visibleKeys of a query and the three after it.
uvec4 visibleToFour(Tile tile, uint query) { return tile.firstVisible + causal * min(query + uvec4(0, 1, 2, 3), tile.queries - 1); }

// These give where a head starts in its row. Past an edge they repeat the last row.
uint queryStart(Tile tile, uint query) { return ((tile.firstQuery + min(query, tile.queries - 1)) * heads + tile.head) * WIDTH; }

uint keyStart(Tile tile, uint key) {
    uint row = tables[tile.keysAt + min(key, visibleKeys(tile, QUERIES) - 1)];
    return (row * kvHeads + tile.head / (heads / kvHeads)) * WIDTH;
}
