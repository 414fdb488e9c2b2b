<?php
// Arrays, closures, strings, JSON and regular expressions.
$rows = [];
for ($i = 0; $i < 60000; $i++) {
    $rows[] = ["id" => $i, "name" => base_convert((string) ($i * 7919 % 46656), 10, 36), "score" => $i * 31 % 1009];
}
usort($rows, fn($a, $b) => [$b["score"], $a["id"]] <=> [$a["score"], $b["id"]]);
$text = json_encode($rows);
echo md5($text), " ", count(json_decode($text, true)), "\n";
echo sha1(preg_replace_callback('/"[a-f]\w+"/', fn($match) => strrev($match[0]), $text)), "\n";

function collatz(int $n): int
{
    for ($steps = 0; $n != 1; $steps++) $n = $n % 2 ? 3 * $n + 1 : $n >> 1;
    return $steps;
}
echo max(array_map("collatz", range(1, 50000))), "\n";
