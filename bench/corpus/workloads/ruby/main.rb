# Objects, blocks, strings, hashes and regular expressions.
Point = Struct.new(:x, :y) do
  def distance(other) = (x - other.x).abs + (y - other.y).abs
end

points = (1..350).map { |i| Point.new(i * 7919 % 1009, i * 104729 % 997) }
puts points.sum { |point| points.map { |other| point.distance(other) }.reject(&:zero?).min }

words = (1..40_000).map { |i| (i * 2654435761 % 46656).to_s(36) }
puts words.tally.sort_by { |word, count| [-count, word] }.first(3).inspect
puts words.join(" ").gsub(/([a-f])(\d)/) { "#{$2}#{$1.upcase}" }.sum
puts (1..1500).reduce(:*).digits.sum
