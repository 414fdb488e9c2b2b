// A large long-lived heap that is mutated: customers in a balanced tree, each with recent orders, behind a cache.

class Random(private var state: Long) {
    fun below(bound: Int): Int {
        state = state * 6364136223846793005L + 1442695040888963407L
        return ((state ushr 33) % bound).toInt()
    }
}

class Line(val product: Int, val quantity: Int, val next: Line?)

class Order(val number: Int, val lines: Line?) {
    fun total(prices: IntArray): Long {
        var total = 0L
        var line = lines
        while (line != null) {
            total += prices[line.product] * line.quantity
            line = line.next
        }
        return total
    }
}

class Customer(val id: Int) {
    val recent = arrayOfNulls<Order>(3)
    var placed = 0
    var spent = 0L
}

/** An AVL tree by the customer's id. */
class Index(val customer: Customer) {
    var left: Index? = null
    var right: Index? = null
    var height = 1

    private val lean get() = (left?.height ?: 0) - (right?.height ?: 0)

    private fun measured() = apply { height = 1 + maxOf(left?.height ?: 0, right?.height ?: 0) }

    private fun rotateRight(): Index {
        val top = left!!
        left = top.right
        top.right = measured()
        return top.measured()
    }

    private fun rotateLeft(): Index {
        val top = right!!
        right = top.left
        top.left = measured()
        return top.measured()
    }

    fun balanced(): Index {
        if (lean > 1) {
            if (left!!.lean < 0) left = left!!.rotateLeft()
            return rotateRight()
        }
        if (lean < -1) {
            if (right!!.lean > 0) right = right!!.rotateRight()
            return rotateLeft()
        }
        return measured()
    }
}

fun Index?.with(added: Customer): Index {
    if (this == null) return Index(added)
    if (added.id < customer.id) left = left.with(added) else right = right.with(added)
    return balanced()
}

tailrec fun Index?.find(id: Int): Customer? = when {
    this == null -> null
    id == customer.id -> customer
    else -> (if (id < customer.id) left else right).find(id)
}

fun Index?.checksum(): Long =
    if (this == null) 0 else (left.checksum() * 31 + customer.spent + customer.placed) * 31 + right.checksum()

fun main() {
    val random = Random(7)
    val prices = IntArray(5000) { 1 + random.below(900) }
    val cache = arrayOfNulls<Customer>(1 shl 16)
    var index: Index? = null
    var revenue = 0L
    for (number in 0 until 450_000) {
        val id = random.below(if (number % 3 == 0) 200_000 else 40_000)
        val customer = cache[id % cache.size]?.takeIf { it.id == id }
            ?: index.find(id)
            ?: Customer(id).also { index = index.with(it) }
        cache[id % cache.size] = customer
        var lines: Line? = null
        repeat(1 + random.below(5)) { lines = Line(random.below(prices.size), 1 + random.below(4), lines) }
        val order = Order(number, lines)
        val slot = customer.placed++ % customer.recent.size
        revenue += customer.recent[slot]?.total(prices) ?: 0
        customer.recent[slot] = order
        customer.spent += order.total(prices)
    }
    println("revenue $revenue, height ${index?.height}, checksum ${index.checksum()}")
}
