// Short-lived trees: a game search that builds the tree of moves for each turn, scores it, and drops it.

const val COLUMNS = 7
const val ROWS = 6

/** Connect Four. Each column has seven bits, of which the highest stays clear. */
class Board(val mover: Long, val waiter: Long) {
    private val taken get() = mover or waiter

    fun canPlay(column: Int) = taken and (1L shl (column * 7 + ROWS - 1)) == 0L

    fun play(column: Int): Board {
        val stone = (taken + (1L shl (column * 7))) and (0x3fL shl (column * 7))
        return Board(waiter, mover or stone)
    }

    val isLost get() = hasFour(1) || hasFour(6) || hasFour(7) || hasFour(8)

    private fun hasFour(step: Int): Boolean {
        val pairs = waiter and (waiter ushr step)
        return pairs and (pairs ushr (2 * step)) != 0L
    }

    fun estimate() = neighbours(mover) - neighbours(waiter)

    private fun neighbours(stones: Long) =
        (stones and (stones ushr 7)).countOneBits() * 2 + (stones and (stones ushr 8)).countOneBits() +
            (stones and (stones ushr 6)).countOneBits()
}

class Position(val board: Board, val column: Int, val firstReply: Position?, val sibling: Position?)

fun replies(board: Board, depth: Int): Position? {
    if (depth == 0 || board.isLost) return null
    var first: Position? = null
    for (column in 0 until COLUMNS) {
        if (!board.canPlay(column)) continue
        val next = board.play(column)
        first = Position(next, column, replies(next, depth - 1), first)
    }
    return first
}

inline fun Position?.forEachSibling(visit: (Position) -> Unit) {
    var position = this
    while (position != null) {
        visit(position)
        position = position.sibling
    }
}

fun Position.score(): Int {
    if (firstReply == null) return if (board.isLost) -1000 else board.estimate()
    var best = Int.MIN_VALUE
    firstReply.forEachSibling { best = maxOf(best, -it.score()) }
    return best
}

fun Position.size(): Int {
    var size = 1
    firstReply.forEachSibling { size += it.size() }
    return size
}

fun main() {
    var positions = 0L
    var checksum = 0L
    for (game in 0 until 9) {
        var board = Board(0, 0).play(game % COLUMNS).play(game / COLUMNS % COLUMNS)
        while (true) {
            val choices = replies(board, 4 + game % 3) ?: break
            var best = choices
            var bestScore = Int.MIN_VALUE
            choices.forEachSibling {
                positions += it.size()
                val score = -it.score()
                if (score > bestScore) {
                    best = it
                    bestScore = score
                }
            }
            board = best.board
            checksum = checksum * 31 + best.column + bestScore
        }
    }
    println("$positions positions, checksum $checksum")
}
