// Virtual calls and casts: a tree-walking interpreter with boxed values, for a small language in prefix notation.

sealed interface Value
class Whole(val value: Long) : Value
class Cell(val head: Value, val tail: Value) : Value
class Closure(val body: Expression, val scope: Scope?) : Value
object Nil : Value

class Scope(var value: Value, val outer: Scope?)

interface Expression {
    fun evaluate(scope: Scope?): Value
}

class Literal(private val value: Value) : Expression {
    override fun evaluate(scope: Scope?) = value
}

class Variable(private val distance: Int) : Expression {
    override fun evaluate(scope: Scope?): Value {
        var found = scope!!
        repeat(distance) { found = found.outer!! }
        return found.value
    }
}

class Lambda(private val body: Expression) : Expression {
    override fun evaluate(scope: Scope?) = Closure(body, scope)
}

class Call(private val callee: Expression, private val argument: Expression) : Expression {
    override fun evaluate(scope: Scope?): Value {
        val closure = callee.evaluate(scope) as Closure
        return closure.body.evaluate(Scope(argument.evaluate(scope), closure.scope))
    }
}

class Let(private val value: Expression, private val body: Expression) : Expression {
    override fun evaluate(scope: Scope?): Value {
        val inner = Scope(Nil, scope)
        inner.value = value.evaluate(inner)
        return body.evaluate(inner)
    }
}

class If(private val test: Expression, private val then: Expression, private val otherwise: Expression) : Expression {
    override fun evaluate(scope: Scope?) = (if (test.evaluate(scope) !== Nil) then else otherwise).evaluate(scope)
}

class Cons(private val head: Expression, private val tail: Expression) : Expression {
    override fun evaluate(scope: Scope?) = Cell(head.evaluate(scope), tail.evaluate(scope))
}

class Head(private val list: Expression) : Expression {
    override fun evaluate(scope: Scope?) = (list.evaluate(scope) as Cell).head
}

class Tail(private val list: Expression) : Expression {
    override fun evaluate(scope: Scope?) = (list.evaluate(scope) as Cell).tail
}

abstract class Arithmetic(private val left: Expression, private val right: Expression) : Expression {
    abstract fun combine(a: Long, b: Long): Value

    override fun evaluate(scope: Scope?) =
        combine((left.evaluate(scope) as Whole).value, (right.evaluate(scope) as Whole).value)
}

class Sum(left: Expression, right: Expression) : Arithmetic(left, right) {
    override fun combine(a: Long, b: Long) = Whole(a + b)
}

class Product(left: Expression, right: Expression) : Arithmetic(left, right) {
    override fun combine(a: Long, b: Long) = Whole(a * b)
}

class Remainder(left: Expression, right: Expression) : Arithmetic(left, right) {
    override fun combine(a: Long, b: Long) = Whole(a % b)
}

class Less(left: Expression, right: Expression) : Arithmetic(left, right) {
    override fun combine(a: Long, b: Long) = if (a < b) Whole(1) else Nil
}

class Parser(source: String) {
    private val words = source.split(' ', '\n').filter { it.isNotEmpty() }.iterator()

    fun parse(names: List<String>): Expression = when (val word = words.next()) {
        "fn" -> Lambda(parse(listOf(words.next()) + names))
        "let" -> (listOf(words.next()) + names).let { Let(parse(it), parse(it)) }
        "@" -> Call(parse(names), parse(names))
        "if" -> If(parse(names), parse(names), parse(names))
        "cons" -> Cons(parse(names), parse(names))
        "head" -> Head(parse(names))
        "tail" -> Tail(parse(names))
        "nil" -> Literal(Nil)
        "+" -> Sum(parse(names), parse(names))
        "*" -> Product(parse(names), parse(names))
        "%" -> Remainder(parse(names), parse(names))
        "<" -> Less(parse(names), parse(names))
        in names -> Variable(names.indexOf(word))
        else -> Literal(Whole(word.toLong()))
    }
}

const val SOURCE = """
let fib fn n if < n 2 n + @ fib + n -1 @ fib + n -2
let draw fn n fn seed if < n 1 nil cons seed @ @ draw + n -1 % + * seed 75 74 65537
let insert fn x fn list if list if < x head list cons x list cons head list @ @ insert x tail list cons x nil
let fold fn f fn sum fn list if list @ @ @ fold f @ @ f head list sum tail list sum
let sort @ @ fold insert nil
let hash @ @ fold fn x fn sum % + * sum 31 x 1000003 0
fn seed + @ fib 20 @ hash @ sort @ @ draw 300 seed
"""

fun main() {
    val program = Parser(SOURCE).parse(emptyList())
    var checksum = 0L
    for (seed in 1L..200L) {
        checksum = checksum * 31 + (Call(program, Literal(Whole(seed))).evaluate(null) as Whole).value
    }
    println("checksum $checksum")
}
