// Closures, strings and sorting: tokenise and evaluate a spreadsheet's formulas, then rank its cells.
var seed = 11;
function random(limit) {
    seed = (seed * 16807) % 2147483647;
    return seed % limit;
}

var operators = {
    "+": function (a, b) { return a + b; },
    "-": function (a, b) { return a - b; },
    "*": function (a, b) { return (a * b) % 10007; }
};

function formula(depth, row) {
    if (depth === 0) return row > 0 && random(2) ? "A" + random(row) : String(random(100));
    return "(" + formula(depth - 1, row) + " " + "+-*".charAt(random(3)) + " " + formula(random(depth), row) + ")";
}

function compile(tokens) {
    var token = tokens.pop();
    if (token !== "(") return token[0] === "A" ? function (cells) { return cells[token]; } : function () { return +token; };
    var left = compile(tokens), operator = operators[tokens.pop()], right = compile(tokens);
    tokens.pop();
    return function (cells) { return operator(left(cells), right(cells)); };
}

function checksum(text) {
    var hash = 0;
    for (var i = 0; i < text.length; i++) hash = ((hash << 5) - hash + text.charCodeAt(i)) | 0;
    return hash;
}

function run(rounds) {
    for (var round = 0; round < rounds; round++) {
        var cells = {}, rules = [];
        for (var row = 0; row < 100; row++) rules.push(compile(formula(4, row).match(/\w+|\S/g).reverse()));
        for (var pass = 0; pass < 10; pass++) rules.forEach(function (rule, at) { cells["A" + at] = rule(cells) + pass; });
        var ranked = Object.keys(cells).sort(function (a, b) { return cells[a] - cells[b] || (a < b ? -1 : 1); });
        print(checksum(JSON.stringify([cells, ranked])));
    }
}
