# frozen_string_literal: true

module Library
  # Cases that share their inputs. Each line of `cases` is an expression over `variables`, which are built from the
  # size `n` and from `element(i)`. A case that changes an input must put it back, because it runs many times.
  Group = Struct.new(:name, :elements, :sizes, :variables, :cases, keyword_init: true)

  SIZES = [8, 10_000].freeze

  # What `element(i)` gives for an Integer `i`.
  ELEMENTS = {
    "Integer" => "i",
    "Bignum" => "3**150 + i",
    "Float" => "i * 0.37 + 0.5",
    "String" => '"key#{i}"', # rubocop:disable Lint/InterpolationCheck
    "Symbol" => ':"key#{i}"', # rubocop:disable Lint/InterpolationCheck
    "pair" => "[i & 63, i]",
    "ASCII" => '%w[lorem Ipsum dolor sit amet, 42 consectetur elit.][i % 8]',
    "UTF-8" => '%w[lörem Ipsum dolor sït amet, 42 日本語 elit.][i % 8]'
  }.freeze

  # `a` and `b` are in no order, and have half their elements in common. `x` is in the middle of `a`.
  LISTS = {
    "a" => "Array.new(n) { |i| element(i * 7919 % n) }",
    "b" => "Array.new(n) { |i| element(i * 7907 % n + n / 2) }",
    "x" => "element(n / 2 * 7919 % n)",
    "absent" => "element(n * 3)"
  }.freeze

  GROUPS = [
    Group.new(
      name: "Array", elements: %w[Integer Float String pair], sizes: SIZES,
      variables: { **LISTS, "twin" => LISTS["a"], "sorted" => "Array.new(n) { |i| element(i) }.sort" },
      cases: <<~'RUBY'
        Array.new(n, x)
        Array.new(n) { x }
        c = []; a.each { |e| c << e }; c
        a[n / 2] = a[n / 2]
        [a.first, a.last, a.fetch(1)]
        a.push(x); a.pop
        a.push(a.shift); a.first
        a.unshift(a.pop); a.first
        c = []; a.each { |e| c.unshift(e) }; c
        c = a.dup; c.shift until c.empty?; c
        c = a; c = c[1..] until c.empty?; c
        c = a; c = c.drop(1) until c.empty?; c
        c = a.reverse; c = c[1..] until c.empty?; c
        c = a.dup; c[0] = x; c = c[1..] until c.empty?; c
        a.insert(n / 2, a.delete_at(n / 2)); a.first
        a[1, n / 2]
        a.take(n / 2)
        a.first(3)
        a.dup
        a + b
        a * 3
        a.dup.concat(b)
        a.dup.fill(x)
        c = a.dup; c.slice!(1, n / 2); c
        c = a.dup; c.delete(x); c
        a.values_at(0, 2, -1)
        a.include?(absent)
        a.index(x)
        a.count(x)
        a == twin
        a <=> twin
        a.hash == twin.hash
        a - b
        a & b
        a | b
        a.uniq
        a.compact
        a.reverse
        a.rotate(3)
        [a, b].flatten
        [a, b].transpose
        a.zip(b)
        a.first(30).product(b.first(30))
        a.first(30).combination(2).count
        a.first(6).permutation.count
        a.sort
        sorted.sort
        a.sort { |l, r| r <=> l }
        a.sort_by { |e| e }
        a.min
        a.max(3)
        a.minmax
        sorted.bsearch { |e| (e <=> x) >= 0 }
        a.shuffle(random: Random.new(1))
        a.sample; n
        a.sample(20).size
        a.first(1000).inject([]) { |c, e| [e, c] }.flatten
        a.join(",")
        a.inspect
      RUBY
    ),
    Group.new(
      name: "Enumerable", elements: %w[Integer String], sizes: SIZES, variables: LISTS,
      cases: <<~'RUBY'
        a.map { |e| e == x }
        a.map!(&:itself)
        a.select { |e| e < x }
        a.dup.reject! { |e| e < x }
        a.filter_map { |e| e if e < x }
        a.flat_map { |e| [e, x] }
        a.find { |e| e == x }
        a.all? { |e| e != absent }
        a.count { |e| e < x }
        a.sum { |e| e.size }
        a.inject { |l, r| l < r ? l : r }
        a.max_by { |e| e }
        a.partition { |e| e < x }
        a.group_by { |e| e.size }
        a.tally
        a.to_h { |e| [e, x] }
        a.grep(x)
        a.take_while { |e| e != x }
        c = 0; a.each_with_index { |e, i| c += i if e == x }; c
        c = 0; a.reverse_each { |e| c += 1 if e == x }; c
        a.each_with_object([]) { |e, c| c << e }
        a.each_slice(3).to_a
        a.each_cons(2).count { |l, r| l < r }
        a.each_cons(3).to_a
        a.each_with_index.map { |e, i| i if e == x }
        a.map.with_index(1) { |e, i| i if e == x }
        a.chunk_while { |l, r| l < r }.to_a
        a.chunk { |e| e < x }.to_a
        a.cycle.first(n * 2)
        a.lazy.select { |e| e < x }.map { |e| [e] }.first(n / 4)
        Enumerator.new { |y| a.each { |e| y << e } }.to_a
      RUBY
    ),
    Group.new(
      name: "Hash", elements: %w[Integer String Symbol pair], sizes: SIZES,
      variables: {
        **LISTS,
        "h" => "#{LISTS["a"]}.each_with_index.to_h",
        "g" => "#{LISTS["b"]}.each_with_index.to_h",
        "twin" => "#{LISTS["a"]}.each_with_index.to_h"
      },
      cases: <<~'RUBY'
        c = {}; a.each { |e| c[e] = n }; c
        c = Hash.new(0); a.each { |e| c[e] += 1 }; c
        c = Hash.new { |d, k| d[k] = [] }; a.each { |e| c[e] << n }; c
        { x => 1, absent => 2 }
        a.sum { |e| h[e] }
        b.count { |e| h.key?(e) }
        h.fetch(absent, 0)
        h[x] = h.delete(x)
        k, v = h.shift; h[k] = v
        h[h.first[0]] = h.delete(h.first[0])
        c = h.dup; a.each { |e| c.delete(e) }; c
        h.dup
        h.keys
        h.values
        h.to_a
        c = 0; h.each { |k, v| c += v }; c
        h.map { |k, v| v }
        h.select { |k, v| v.even? }
        h.dup.delete_if { |k, v| v.even? }
        h.any? { |k, v| v < 0 }
        h.transform_values { |v| v + 1 }
        h.transform_keys { |k| k }
        h.merge(g)
        h.merge(g) { |k, l, r| l + r }
        h.invert
        h.slice(x, absent)
        h.except(x)
        h.key(n / 2)
        h.sort_by { |k, v| -v }
        h.min_by { |k, v| v }
        h == twin
        h.inspect
      RUBY
    ),
    Group.new(
      name: "Set", elements: %w[Integer String], sizes: SIZES,
      variables: { **LISTS, "s" => "Set.new(#{LISTS["a"]})", "t" => "Set.new(#{LISTS["b"]})", "twin" => "Set.new(#{LISTS["a"]})" },
      cases: <<~'RUBY'
        a.to_set
        c = Set.new; a.each { |e| c << e }; c
        b.count { |e| s.include?(e) }
        s.delete(x); s.add?(x).size
        s.dup
        s.to_a
        s | t
        s & t
        s - t
        s <= twin
        s == twin
      RUBY
    ),
    Group.new(
      name: "Range", elements: %w[Integer], sizes: SIZES, variables: { "r" => "(1..n)" },
      cases: <<~'RUBY'
        c = 0; r.each { |i| c ^= i }; c
        c = 0; r.step(3) { |i| c ^= i }; c
        c = 0; r.reverse_each { |i| c ^= i }; c
        r.to_a
        r.map { |i| i * i }
        r.select(&:even?)
        r.inject(:+)
        [r.sum, r.size, r.min, r.max]
        r.include?(n / 2)
        r.bsearch { |i| i * i >= n }
        r.each_slice(4).map(&:sum)
        0.0.step(n, 0.5).to_a
        ("a".."zz").first(n)
        Array.new(n) { |i| i * 0.1 }.sum
      RUBY
    ),
    Group.new(
      name: "Struct", elements: %w[Integer String], sizes: [8],
      variables: { **LISTS, "s" => "Point.new(element(1), n)", "twin" => "Point.new(element(1), n)", "d" => "Coordinate.new(element(1), n)" },
      cases: <<~'RUBY'
        Point.new(x, n)
        s.y = s.y
        s[:x]
        s == twin
        s.hash == twin.hash
        s.to_a
        s.to_h
        s.dup
        s.inspect
        Coordinate.new(x:, y: n)
        d.with(y: 1)
        d.to_h
        case d; in { x:, y: } then y; end
        case s; in [_, y] then y; end
      RUBY
    ),
    Group.new(
      name: "String", elements: %w[ASCII UTF-8], sizes: [8, 2000],
      variables: {
        "words" => "Array.new(n) { |i| element(i) }",
        "s" => 'Array.new(n) { |i| element(i) }.join(" ")',
        "twin" => 'Array.new(n) { |i| element(i) }.join(" ")',
        "text" => 'Array.new(n) { |i| element(i) }.join("\n")'
      },
      cases: <<~'RUBY'
        c = +""; words.each { |w| c << w }; c
        "#{s}:#{n}"
        s + twin
        s * 3
        s.dup
        s == twin
        s <=> twin
        s.hash == twin.hash
        s.size
        s[n]
        s[n, n]
        s[1..]
        s.byteslice(6, n)
        s.getbyte(n)
        c = s.dup; c[n] = "x"; c
        c = s.dup; c.slice!(0, 4) until c.empty?; c
        c = s; c = c[4..] || "" until c.empty?; c
        s.dup.insert(n, "x")
        s.include?("absent")
        s.index("elit", n)
        s.rindex("Ipsum")
        s.start_with?("l") && s.end_with?(".")
        s.chars
        s.bytes
        c = 0; s.each_char { |e| c += 1 if e == "o" }; c
        c = 0; s.each_byte { |e| c ^= e }; c
        text.lines
        s.split
        s.split(",")
        s.split(/[,.] /)
        s.partition("42")
        s.upcase
        s.downcase
        s.capitalize
        s.swapcase
        s.reverse
        s.strip
        s.chomp(".")
        s.delete_prefix("l")
        s.center(n * 10)
        s.tr("a-m", "n-z")
        s.delete("aeiou")
        s.count("aeiou")
        s.squeeze
        s.sub("42", "x")
        s.gsub("or", "x")
        s.gsub(/[aeiou]/, "*")
        s.gsub(/\d+/) { |d| d.succ }
        s.scan(/\w+/)
        s.match?(/\d{3}/)
        s =~ /(\d+) (\S+)/ && $2
        s.match(/(?<number>\d+)/)[:number]
        words.map(&:to_sym)
        words.map(&:to_i)
        words.map(&:to_f)
        words.map(&:succ)
        words.map(&:ord)
        s.inspect
        s.unpack("C*").pack("C*")
        format("%-10s %5d %.2f", s, n, 1.5)
      RUBY
    ),
    Group.new(
      name: "Integer", elements: %w[Integer Bignum], sizes: [12_345],
      variables: { "x" => "element(n * n)", "y" => "element(n) / 7", "digits" => "element(n * n).to_s" },
      cases: <<~'RUBY'
        x + y
        x * y
        x / y
        x % y
        x.divmod(y)
        x.fdiv(y)
        x**2
        x.pow(y, 1_000_003)
        x << 5
        x & y
        x <=> y
        x.clamp(1, y)
        x.gcd(y)
        Integer.sqrt(x)
        x.bit_length
        x.digits
        x.round(-2)
        x.to_f
        x.to_s
        x.to_s(2)
        digits.to_i
        Integer(digits)
        Rational(x, y) + Rational(1, 3)
        Complex(x, y) * Complex(y, 1)
        rand(x); n
      RUBY
    ),
    Group.new(
      name: "Float", elements: %w[Float], sizes: [12_345],
      variables: { "x" => "element(n)", "y" => "element(7)", "digits" => "element(n).to_s" },
      cases: <<~'RUBY'
        x * y + x / y
        x % y
        x**y
        x.divmod(y)
        [x.floor, x.ceil, x.round, x.to_i]
        x.round(1)
        x.floor(1)
        x.to_s
        digits.to_f
        Float(digits)
        x.to_r
        format("%.3f", x)
        Math.sqrt(x)
        Math.sin(x)
        Math.log(x)
        Math.hypot(x, y)
        rand; n
      RUBY
    ),
    Group.new(
      name: "Rational", elements: %w[Integer Bignum], sizes: [12_345],
      variables: { "x" => "Rational(element(n), 77)", "y" => "Rational(5, element(8))" },
      cases: <<~'RUBY'
        Rational(n, 30)
        x + y
        x * y
        n / x
        x < y
        x**3
        x.round(2)
        x.to_f
        x.to_s
      RUBY
    ),
    Group.new(
      name: "Complex", elements: %w[Integer Float], sizes: [12_345],
      variables: { "x" => "Complex(element(n), element(3))", "y" => "Complex(element(7), element(2))" },
      cases: <<~'RUBY'
        x * x + y
        x / y
        x**2
        x.abs
        x.to_s
      RUBY
    ),
    Group.new(
      name: "Time", elements: %w[Integer Float], sizes: [12_345],
      variables: { "x" => "element(n)", "t" => "Time.at(1_700_000_000 + element(n))" },
      cases: <<~'RUBY'
        Time.now > t
        Time.at(x).year
        Time.utc(2000, 1, n % 28).to_i
        Time.local(2000, 1, n % 28).to_i
        (t + x) - t
        [t.year, t.month, t.day, t.hour]
        t.to_f
        t.to_s
        t.iso8601
        t.strftime("%a %d %b %Y %H:%M:%S.%L")
      RUBY
    )
  ].freeze
end
