// Numeric arrays: Gaussian elimination, heat flow on a grid, shortest paths, and a sieve.

import kotlin.math.abs

class Random(private var state: Long) {
    fun below(bound: Int): Int {
        state = state * 6364136223846793005L + 1442695040888963407L
        return ((state ushr 33) % bound).toInt()
    }
}

/** Each row ends with its right-hand side. */
fun solve(rows: Array<DoubleArray>): DoubleArray {
    val size = rows.size
    for (step in 0 until size) {
        val best = (step until size).maxBy { abs(rows[it][step]) }
        val pivot = rows[best]
        rows[best] = rows[step]
        rows[step] = pivot
        for (below in step + 1 until size) {
            val row = rows[below]
            val factor = row[step] / pivot[step]
            for (column in step..size) row[column] -= factor * pivot[column]
        }
    }
    val solution = DoubleArray(size)
    for (step in size - 1 downTo 0) {
        var rest = rows[step][size]
        for (column in step + 1 until size) rest -= rows[step][column] * solution[column]
        solution[step] = rest / rows[step][step]
    }
    return solution
}

fun diffuse(grid: FloatArray, width: Int): FloatArray {
    val next = grid.copyOf()
    for (row in 1 until grid.size / width - 1) {
        for (at in row * width + 1 until (row + 1) * width - 1) {
            next[at] = (grid[at - 1] + grid[at + 1] + grid[at - width] + grid[at + width]) * 0.25f
        }
    }
    return next
}

fun shortenPaths(distances: Array<IntArray>) {
    for (via in distances.indices) {
        for (from in distances) {
            val onward = distances[via]
            for (to in from.indices) from[to] = minOf(from[to], from[via] + onward[to])
        }
    }
}

fun countPrimes(limit: Int): Int {
    val isComposite = BooleanArray(limit)
    var factor = 2
    while (factor * factor < limit) {
        if (!isComposite[factor]) for (multiple in factor * factor until limit step factor) isComposite[multiple] = true
        factor++
    }
    return isComposite.count { !it } - 2
}

fun main() {
    val random = Random(3)
    var checksum = 0L
    repeat(3) {
        val solution = solve(Array(400) { DoubleArray(401) { random.below(2001) / 1000.0 - 1 } })
        checksum = checksum * 31 + solution.sum().toRawBits()

        var grid = FloatArray(256 * 256) { 1f + random.below(100) }
        repeat(300) { grid = diffuse(grid, 256) }
        checksum = checksum * 31 + grid.sum().toRawBits()

        val distances = Array(280) { IntArray(280) { 1 + random.below(1000) } }
        shortenPaths(distances)
        checksum = checksum * 31 + distances.sumOf { it.sum() } + countPrimes(4_000_000)
    }
    println("checksum $checksum")
}
