// Maps and strings: writes documents, builds an inverted index of their words, and ranks them for queries.

class Random(private var state: Long) {
    fun below(bound: Int): Int {
        state = state * 6364136223846793005L + 1442695040888963407L
        return ((state ushr 33) % bound).toInt()
    }
}

val SYLLABLES = "ka lo mi ren tu sha vel or in da pe qua zi bo nu fer".split(" ")
val ENDINGS = listOf("", "", "", "s", "ed", "ing")

fun Random.word() = buildString {
    repeat(1 + below(4)) { append(SYLLABLES[below(1 + below(SYLLABLES.size))]) }
    append(ENDINGS[below(ENDINGS.size)])
}

fun Random.sentence() = List(4 + below(10)) { word() }.joinToString(" ").replaceFirstChar { it.uppercaseChar() } + "."

fun stem(word: String) = word.removeSuffix("ing").removeSuffix("ed").removeSuffix("s")

fun terms(text: String) = text.split(' ').map { stem(it.trimEnd('.').lowercase()) }.filter { it.length > 3 }

data class Posting(val document: Int, val count: Int)

class SearchIndex {
    private val postings = HashMap<String, MutableList<Posting>>()
    private val pairs = HashMap<Pair<String, String>, Int>()

    fun add(document: Int, text: String) {
        val words = terms(text)
        for ((word, count) in words.groupingBy { it }.eachCount()) {
            postings.getOrPut(word) { ArrayList() }.add(Posting(document, count))
        }
        for (pair in words.zipWithNext()) pairs[pair] = (pairs[pair] ?: 0) + 1
    }

    fun best(query: String): List<Int> {
        val scores = HashMap<Int, Int>()
        for (word in terms(query)) {
            val found = postings[word] ?: continue
            for ((document, count) in found) scores[document] = (scores[document] ?: 0) + count * 10_000 / found.size
        }
        return scores.entries.sortedWith(compareBy({ -it.value }, { it.key })).take(5).map { it.key }
    }

    fun summary(): String {
        val commonest = pairs.entries.maxWith(compareBy({ it.value }, { it.key.toString() }))
        return "${postings.size} terms, ${pairs.size} pairs, most often ${commonest.key}"
    }
}

fun main() {
    val random = Random(11)
    val index = SearchIndex()
    repeat(3000) { document -> index.add(document, List(10) { random.sentence() }.joinToString(" ")) }
    println(index.summary())
    var checksum = 0
    repeat(400) { checksum = checksum * 31 + index.best(random.sentence()).joinToString().hashCode() }
    println("checksum $checksum")
}
