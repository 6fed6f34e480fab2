// Objects, arrays, regular expressions and JSON: shortest routes over a grid, and a report on them.
var seed = 7;
function random(limit) {
    seed = (seed * 16807) % 2147483647;
    return seed % limit;
}

function Town(x, y) {
    this.name = "town-" + x + "-" + y;
    this.roads = [];
    this.distance = Infinity;
}

function makeTowns(side) {
    var towns = [];
    for (var i = 0; i < side * side; i++) towns.push(new Town(i % side, Math.floor(i / side)));
    towns.forEach(function (town, i) {
        [i - side, i - 1, i + 1, i + side].forEach(function (next) {
            if (towns[next]) town.roads.push({ to: towns[next], length: 1 + random(9) });
        });
    });
    return towns;
}

function explore(start) {
    var queue = [start];
    start.distance = 0;
    for (var at = 0; at < queue.length; at++) {
        var town = queue[at];
        for (var i = 0; i < town.roads.length; i++) {
            var road = town.roads[i];
            if (town.distance + road.length < road.to.distance) {
                road.to.distance = town.distance + road.length;
                queue.push(road.to);
            }
        }
    }
}

var total = 0;
for (var round = Number(scriptArgs[0]); round > 0; round--) {
    var towns = makeTowns(30);
    explore(towns[random(towns.length)]);
    var report = JSON.stringify(towns.map(function (town) { return { name: town.name, far: town.distance / 4 }; }));
    JSON.parse(report.replace(/town-(\d+)-(\d+)/g, "$2,$1")).forEach(function (row) { total += row.far; });
}
print(total);
