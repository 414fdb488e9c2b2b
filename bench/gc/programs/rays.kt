// Small objects that seldom escape: a ray tracer whose vectors are immutable objects.

import kotlin.math.abs
import kotlin.math.floor
import kotlin.math.sqrt

data class Vector(val x: Double, val y: Double, val z: Double) {
    operator fun plus(other: Vector) = Vector(x + other.x, y + other.y, z + other.z)
    operator fun minus(other: Vector) = Vector(x - other.x, y - other.y, z - other.z)
    operator fun times(factor: Double) = Vector(x * factor, y * factor, z * factor)
    infix fun dot(other: Vector) = x * other.x + y * other.y + z * other.z
    fun unit() = this * (1 / sqrt(this dot this))
}

class Ray(val origin: Vector, val direction: Vector) {
    fun at(distance: Double) = origin + direction * distance
}

class Hit(val shape: Shape, val distance: Double)

abstract class Shape(val shine: Double) {
    abstract fun intersect(ray: Ray): Hit?
    abstract fun normal(point: Vector): Vector
    abstract fun colour(point: Vector): Vector
}

const val NEAREST = 1e-6

class Sphere(private val centre: Vector, private val radius: Double, private val paint: Vector) : Shape(0.5) {
    override fun intersect(ray: Ray): Hit? {
        val offset = centre - ray.origin
        val along = offset dot ray.direction
        val square = radius * radius - (offset dot offset) + along * along
        if (square < 0) return null
        val distance = along - sqrt(square)
        return if (distance > NEAREST) Hit(this, distance) else null
    }

    override fun normal(point: Vector) = (point - centre).unit()
    override fun colour(point: Vector) = paint
}

class Floor : Shape(0.2) {
    override fun intersect(ray: Ray): Hit? {
        if (abs(ray.direction.y) < NEAREST) return null
        val distance = -ray.origin.y / ray.direction.y
        return if (distance > NEAREST) Hit(this, distance) else null
    }

    override fun normal(point: Vector) = Vector(0.0, 1.0, 0.0)

    override fun colour(point: Vector) =
        if ((floor(point.x) + floor(point.z)).toInt() % 2 == 0) Vector(0.9, 0.9, 0.9) else Vector(0.1, 0.1, 0.2)
}

class Scene(private val shapes: List<Shape>, private val lights: List<Vector>) {
    private fun nearest(ray: Ray): Hit? {
        var nearest: Hit? = null
        for (shape in shapes) {
            val hit = shape.intersect(ray) ?: continue
            if (nearest == null || hit.distance < nearest.distance) nearest = hit
        }
        return nearest
    }

    fun trace(ray: Ray, bounces: Int): Vector {
        val hit = nearest(ray) ?: return Vector(0.3, 0.5, 0.8) * (1 - ray.direction.y)
        val point = ray.at(hit.distance)
        val normal = hit.shape.normal(point)
        var colour = Vector(0.0, 0.0, 0.0)
        for (light in lights) {
            val towards = (light - point).unit()
            val facing = towards dot normal
            if (facing > 0 && nearest(Ray(point, towards)) == null) colour += hit.shape.colour(point) * (facing / 2)
        }
        if (bounces == 0) return colour
        val mirrored = ray.direction - normal * (2 * (ray.direction dot normal))
        return colour + trace(Ray(point, mirrored), bounces - 1) * hit.shape.shine
    }
}

fun main() {
    val spheres = List(12) {
        val radius = 0.4 + it % 3 * 0.2
        Sphere(Vector(it % 4 * 2.0 - 3, radius, it / 4 * 2.0 + 4), radius, Vector(it / 12.0, 0.5, 1 - it / 12.0))
    }
    val scene = Scene(spheres + Floor(), listOf(Vector(-6.0, 8.0, 0.0), Vector(5.0, 6.0, 2.0)))
    val size = 900
    val eye = Vector(0.0, 2.5, -1.0)
    var checksum = 0L
    for (row in 0 until size) {
        for (column in 0 until size) {
            val direction = Vector(column.toDouble() / size - 0.5, 0.15 - row.toDouble() / size, 1.0).unit()
            val (red, green, blue) = scene.trace(Ray(eye, direction), 4) * 255.0
            checksum = checksum * 31 + (red.toInt() shl 16) + (green.toInt() shl 8) + blue.toInt()
        }
    }
    println("checksum $checksum")
}
