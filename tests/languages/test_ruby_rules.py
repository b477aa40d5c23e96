import os

import pytest
from conftest import tool
from runtimes import IS_NEWEST
from unconfined import assert_mends, verdict

CSV = {"s.csv": "item,qty,price\npen,3,1.5\nink,4,2\n"}
JSON = {
    "o.json": '[{"id": 1, "to": {"city": "Oslo"}, "sum": "2.5"}, {"id": 2, "to": {"city": "Rome"}, "sum": "4"}]'
}
LINES = {"l.txt": "pen 3\nink 4\n"}
ROWS = "require 'csv'\nrows = CSV.read('s.csv', headers: true)\n"
ORDERS = "require 'json'\norders = JSON.parse(File.read('o.json'))\n"
MENDED = [
    # Names
    "names = %w[a b]\nputs «nmaes¦names».«lenght¦length»",
    "«¦require 'json'\n\n»puts [1].to_json\nputs «True¦true», «len([1])¦[1].length»",
    "require 'json'\n«¦require 'time'\n»puts Time.parse('2020-01-02').year",
    ("«require 'tax'¦require_relative 'tax'»\nputs RATE", {"tax.rb": "RATE = 2\n"}),
    ("«¦require_relative 'tax'\n\n»puts Tax.new.class", {"tax.rb": "class Tax\nend\n"}),
    "puts ' a'.«trim¦strip».«startswith¦start_with?»('a'), [1].«isEmpty¦empty?», [1].«include¦include?»(1)",
    "puts «', '.join(%w[a b])¦%w[a b].join(', ')»",
    "«¦def twice(n)\n  n * 2\nend\n\n»puts twice(1)\n«\ndef twice(n)\n  n * 2\nend\n¦»puts 1",
    "module Shop\n  RATE = 2\nend\nputs «¦Shop::»RATE",
    # Scope
    "«rate¦RATE» = 2\ndef cost(n)\n  n * «rate¦RATE»\nend\nputs cost(«rate¦RATE»)",
    "«¦$»hits = 0\ndef hit\n  «¦$»hits += 1\nend\nhit\nputs «¦$»hits",
    "«¦best = nil\n»[1, 2].each do |n|\n  best = n\nend\nputs best",
    "twice = ->(n) { n * 2 }\nputs twice«¦.call»(2)",
    # Keys
    (
        ORDERS + "orders.each { |o| puts \"#{o[«:id¦'id'»]} #{o[«:to¦'to'»][«:city¦'city'»]}\" }",
        JSON,
    ),
    "item = { name: 'a', price: 2 }\nputs item[«'price'¦:price»] * 2, item[«'name'¦:name»]",
    "item = { price: 2 }\ndef cost(item)\n  item.fetch(«:pirce¦:price») * 2\nend\nputs cost(item)",
    "item = { price: 2 }\nputs «item.price¦item[:price]»",
    ("require 'csv'\nCSV.foreach('s.csv'«¦, headers: true») { |row| puts row['item'] }", CSV),
    ("RATES = { pen: 2 }\nname = ARGV[0]\nputs RATES[«name¦name.to_sym»] * 2", {}, "pen"),
    (
        "RATES = { 'a' => 2 }\nFile.foreach('k.txt') do |line|\n  n, key = line.split(',')«¦.map(&:strip)»\n  puts n * RATES.fetch(key)\nend",
        {"k.txt": "x,a\n"},
    ),
    # Results
    "def clean(text)\n  text.«strip!¦strip»\nend\nputs clean('a').upcase, 'B'.«downcase!¦downcase».size",
    "def squares(list)\n  list.«each¦map» { |item| item[:n]**2 }\nend\nputs squares([{ n: 2 }]).sum",
    "def total(list)\n  sum = 0\n  list.each { |n| sum += n }\n«¦  sum\n»end\nputs total([1, 2]) / 2",
    'def mean(list)\n  value = list.sum / 2\n  puts "mean #{value}"\n«¦  value\n»end\nputs mean([2]) + 1',
    "sizes = %w[a b].inject({}) do |all, word|\n  all[word] = word.size\n«¦  all\n»end\np sizes",
    "users = [{ id: 1, name: 'a' }]\nuser = users.«select¦find» { |each| each[:id] == 1 }\nputs user[:name]",
    "ages = { a: 1 }.map { |name, age| [name, age + 1] }«¦.to_h»\nputs ages[:a]",
    '%w[a].each«¦_with_index» { |word, i| puts "#{i + 1} #{word}" }',
    '{ a: 1 }.each_with_index do |«name, n¦(name, n)», i|\n  puts "#{i + 1} #{name} #{n}"\nend',
    # Text and numbers
    (
        ROWS
        + "total = 0\nrows.each { |r| total += «r['qty']¦Integer(r['qty'], 10)» * «r['price']¦Float(r['price'])» }\nputs total, rows.max_by { |r| «r['qty']¦Integer(r['qty'], 10)» }['item']",
        CSV,
    ),
    (ORDERS + "puts orders.sum { |o| «o['sum']¦Float(o['sum'])» }", JSON),
    (
        "total = 0\nFile.foreach('l.txt') do |line|\n  name, qty = line.split\n  next if qty.nil?\n«¦  qty = Integer(qty, 10)\n»  total += qty\nend\nputs total",
        LINES,
    ),
    (
        "items = File.readlines('l.txt').map do |line|\n  parts = line.split\n  { name: parts[0], qty: «parts[1]¦Integer(parts[1], 10)» }\nend\nputs items.count { |item| item[:qty] > 3 }",
        LINES,
    ),
    (
        "Item = Struct.new(:name, :qty)\nitems = File.readlines('l.txt').map do |line|\n  name, qty = line.split\n«¦  qty = Integer(qty, 10)\n»  Item.new(name, qty)\nend\nputs items.sum { |item| item.qty * 2 }",
        LINES,
    ),
    (
        "numbers = ARGV[0].split(',')«¦.map { |text| Integer(text, 10) }»\nputs numbers.sum",
        {},
        "1,2",
    ),
    ("limit = «ARGV[0] || 2¦Integer(ARGV[0] || 2)»\nputs [1, 2, 3].first(limit)", {}, "1"),
    "n = 2\nputs 'n is ' + «n¦n.to_s» + ', half ' + «n / 2¦(n / 2).to_s»\nputs n«¦.to_s».rjust(3)",
    "puts Integer('08'«¦, 10»)",
    ("File.readlines('s.csv')«¦.drop(1)».each { |line| puts Integer(line.split(',')[1]) }", CSV),
    (
        "rows = File.readlines('s.csv').drop(1).map { |line| line.split(',') }\nsizes = rows.map { |row| row[1] }\nputs «sizes.first¦Integer(sizes.first, 10)» / 2",
        CSV,
    ),
    (
        ORDERS
        + "short = orders.map { |o| { id: o[«:id¦'id'»] + 1 } }\nshort.group_by(&:size).each { |_, all| all.each { |each| p each[:id] } }",
        JSON,
    ),
    (
        "all = ARGV[0].split(',')«¦.map { |text| Integer(text, 10) }»\nputs all.max - all.sort[0]",
        {},
        "9,10",
    ),
    # Starts
    "counts = «{}¦Hash.new(0)»\nby = «{}¦Hash.new { |hash, key| hash[key] = [] }»\n%w[a b].each do |w|\n  counts[w] += 1\n  by[w.size] << w\nend\np counts, by",
    "«¦total = 0\n»[1, 2].each do |n|\n  total += n\nend\nputs total",
    "# frozen_string_literal: true\nout = «¦+»''\nout << 'a'\nputs out",
    "BASE = { a: 1 }.freeze\nconfig = BASE«¦.dup»\nconfig[:b] = 2\np config",
    # Classes
    "class Cart\n  def initialize(name)\n    @name = name\n«¦    @items = []\n»  end\n\n  def add(item)\n    @items << item\n  end\nend\np Cart.new('a').add(1)",
    "class Cart\n«¦  attr_reader :total\n\n»  def initialize\n    @total = 0\n  end\n\n  def add(n)\n    «¦@»total += n\n  end\nend\ncart = Cart.new\ncart.add(1)\nputs cart.total",
    "class Cart\n  «attr_reader¦attr_accessor» :n\n  def «initialise¦initialize»(n)\n    «¦@»n = n\n  end\n\n  def twice\n    @n * 2\n  end\nend\ncart = Cart.new(1)\nputs cart.twice\ncart.n = 2",
    "class A\n  def initialize(n)\n    @n = n\n  end\nend\nclass B < A\n  def initialize(n, m)\n    «super¦super(n)»\n    @m = m\n  end\nend\np B.new(1, 2).class",
    "class A\n  def initialize\n    @all = []\n  end\nend\nclass B < A\n  def initialize(m)\n«¦    super()\n»    @m = m\n  end\n\n  def size\n    @all.size\n  end\nend\np B.new(1).size",
    "class Tax\n  def «¦self.»on(n)\n    n / 10\n  end\nend\nputs Tax.on(20)",
    "class V\n«¦  include Comparable\n\n»  def <=>(_other)\n    0\n  end\nend\np V.new < V.new",
    "class A\n  def initialize(n, k = 1) = @n = n + k\nend\nclass B < A\n  def initialize(n, a, b)\n    «super¦super(n)»\n    @all = [a, b]\n  end\nend\np B.new(1, 2, 3).class",
    # Arguments
    "def cost(n, rate: 1)\n  n * rate\nend\noptions = { rate: 2 }\nputs cost(1, «¦rate: »2), cost(1, «¦**»options)",
    "def cost(n, rate: 1)\n  n * rate\nend\nputs cost(1, «rtae¦rate»: 2)",
    "def cost(n, rate)\n  n * rate\nend\nrate = 2\nputs cost(1«¦, rate»)",
    (
        ORDERS
        + "def show(id:, to:, sum:)\n  id\nend\nputs orders.map { |o| show(«o¦**o.transform_keys(&:to_sym)») }",
        JSON,
    ),
    "puts format('%.1f«%¦%%»', 2.5)\nputs '%s %d' % «'a', 2¦['a', 2]»",
    "puts [{ n: 1 }, { n: 2 }].inject«¦(0)» { |sum, each| sum + each[:n] }\nputs [].inject«(:+)¦(0, :+)» * 2",
    "puts [' a'].map(&:«trim¦strip»).map(&:«upcsae¦upcase»)",
    "class Job\n  «¦@»@made = 0\n  def initialize\n    «¦@»@made += 1\n  end\nend\np Job.new.class",
    "class Job\n  def initialize\n    @name = 'a'\n  end\n\n  def name\n    «¦@»name.upcase\n  end\nend\nputs Job.new.name",
    (
        "n = ARGV[0]\nwhile (line = «¦$stdin.»«gets.chomp¦gets(chomp: true)»)\n  puts line\nend\nputs n",
        {},
        "2",
    ),
    ("require 'json'\np JSON.parse(«ARGV[0]¦File.read(ARGV[0])»)", JSON, "o.json"),
    "def box(width: 1, height: 1) = p(width, height)\nheight = 5\nbox(«¦height: »height, «¦width: »2)",
    "%w[a].each«¦.with_index(1)» { |name, rank| puts rank * 2, name }",
    "puts Integer('0755')\nputs Integer('09'«¦, 10»)",
    # Bounds
    "a = [1, 2]\n(0«..¦...»a.size).each { |i| puts a[i] * 2 }\ni = 0\nwhile i «<=¦<» a.length\n  puts a[i] + 1\n  i += 1\nend\nputs a[a.size«¦ - 1»] + 1",
    "a = [1, 2]\n(0...a.size«¦ - 1»).each { |i| puts a[i + 1] - a[i] }",
    # Syntax
    "def f(list)\n  list.each do |n|\n    if n > 1\n      puts n\n«¦    end\n»    puts 0\n  end\nend\nf([1, 2])",
    "class A\n  def f\n    1\n«¦  end\n»\n  def g\n    2\n  end\nend\nputs A.new.g",
    "def f\n  1\nend\n«end\n¦»puts f",
    "n = 1\nif n > 1\n  puts 1\n«else if¦elsif» n > 0\n  puts 2\nend",
    "n = 1\n[1].each do\n  n«++¦ += 1»\nend\nputs n",
    "[1].each «¦do »|n|\n  puts n\nend",
    "puts format('%d', [1].sum«¦)»\nputs 2",
    'n = 1\nputs "n is #{n}«¦"»\nputs "done"',
    "rates = {\n  a: 1«¦,»\n  b: 2\n}\np rates",
]
LEFT = [
    ("require 'no_such_gem'", "gem install no_such_gem"),
    ("require_relative 'absent'", "absent cannot be loaded"),
    ("puts ENV.fetch('NO_SUCH_TOKEN')", "NO_SUCH_TOKEN"),
    ("token = ENV['NO_SUCH_TOKEN']\nputs token.upcase", "NO_SUCH_TOKEN"),
    ("def load_all(path)\n  File.read(path)\nend\nload_all(ARGV[0])", "more arguments"),
    ("name = ARGV.fetch(0)", "more arguments"),
    (("puts Integer(ARGV[0])", {}, "ten"), "not a number"),
    ("class Late < StandardError; end\nraise Late, 'too late' if 2 > 1", "too late"),
    ((ORDERS, {"o.json": '[{"id": 1'}), "o.json is not valid"),
    (
        (
            ORDERS + "orders.each { |o| puts o['n'] * 2 }",
            {"o.json": '[{"id": 1, "n": 1},\n{"id": 2}]'},
        ),
        "line 2 of",
    ),
    (
        (
            ORDERS + "puts orders.sum { |o| o['n'] + 1 }",
            {"o.json": '[{"n": 1},\n{"n": 2},\n{"n": "3"}]'},
        ),
        "line 3 of",
    ),
    (
        (ROWS + "rows.each { |r| puts Integer(r['qty']) }", {"s.csv": "a,qty\na,1\nb,2\nc,lots\n"}),
        "line 4 of",
    ),
    (
        (ROWS + "rows.each { |r| puts r['qty'].strip }", {"s.csv": "a,qty\na,1\nb,\nc,2\n"}),
        "line 3 of",
    ),
    (
        (
            "RATES = { 'pen' => 2 }\nFile.foreach('l.txt') do |line|\n  name, = line.split\n  puts RATES.fetch(name)\nend",
            LINES,
        ),
        "line 2 of",
    ),
]
IN_DOUBT = [
    'def greet(name, shout: false)\n  puts shout ? name.upcase : name\nend\ngreet("Ann", title: "Dr")',
    'def greet(name, shout: false)\n  puts shout ? name.upcase : name\nend\ngreet("Ann", "Lee")',
    "def pick(xs, min_size: 0)\n  xs.select { |x| x.size >= min_size }\nend\np pick(%w[a bbb], max_size: 2)",
    'def transfer(from, to, amount) = puts("#{from} -> #{to}: #{amount}")\namount = 5\nfrom = "a"\nto = "b"\ntransfer(to, 10)',
    'xs = [0, 4, 9]\ntotal = 0\nxs.each_with_index { |x, i| total += (xs[i + 1] - x).abs }\nputs "perimeter #{total}"',
    'names = %w[a b c]\nnames.each_with_index do |name, i|\n  puts name\n  puts "---" if names[i + 1].size != name.size\nend',
    'xs = [1, 1, 2, 2]\ncount = 0\n(0...xs.size).each do |i|\n  count += 1\n  warn "rises" if xs[i + 1] > xs[i]\nend\nputs count',
    "xs = [5, 6, 7]\ni = 1\ntotal = 0\nwhile i <= xs.size\n  total += xs[i]\n  i += 1\nend\nputs total",
    "prices = [1, 2]\ntax = 5\np(prices + tax)",
    'xs = %w[b c]\nxs.add(0, "a")\np xs',
    "class Account\n  def initialize(opening)\n    @opening = opening\n  end\n  def deposit(n)\n    @balance += n\n  end\nend\nputs Account.new(100).deposit(5)",
    "stock = {}\n%w[a a].each { |k| stock[k] -= 1 }\np stock",
    'count = 4\nputs "Next: " + count + 1',
    (
        "File.foreach('data.txt') { |l| puts Float(l.strip) * 2 }",
        {"data.txt": "1,250\n0,375\n2,500\n"},
    ),
    (
        "File.foreach('data.txt') { |l| rate = Float(l.strip); puts 200 * (1 + rate) }",
        {"data.txt": "5%\n10%\n"},
    ),
    "total = 100\ndef add(xs)\n  xs.each { |x| total += x }\n  total\nend\nputs add([1, 2]), add([3])\nputs total",
    'name = "main"\ndef greet(person)\n  puts "Hello #{name}"\nend\ngreet("Ann")\nputs name',
    "def average(xs)\n  total = 0\n  xs.each { |x| total += x }\nend\nputs average([2, 4]) + 1",
    'users = [{ n: "a", r: "admin" }, { n: "b", r: "admin" }]\nadmins = users.select { |u| u[:r] == "admin" }\nputs admins[:n]',
    'ages = { "ann" => "x", "bo" => "y" }\nages.each { |name| puts name.upcase }',
    'class Animal\n  def initialize(name, sound = "...")\n    @name = name\n    @sound = sound\n  end\n  def say = puts("#{@name} #{@sound}")\nend\nclass Dog < Animal\n  def initialize(name, bark, age)\n    super\n  end\nend\nDog.new("a", "woof", 3).say',
    "a = 2; b = 3\nputs a + b) * 4",
    'orders = [1, 2]\norders.each { |o| puts "order #{order}" }',
    ("zip = ARGV[0]\nplus4 = 1234\nfull = zip + plus4\nputs full", {}, "02134"),
    "a = [1, 2]\n(1..a.size).each { |i| puts a[i] * 2 }",
    "user = [1].find { |n| n > 1 }\nputs user + 1",
    "a = 1\nb = 2\nputs 'sum ' + a + b",
    "def cost(n, rate)\n  n * rate\nend\nputs cost(1)",
    "puts (1 + 2 * 3\nputs 2",
    "raise 'too big' if 'a'.size > nil",
]


if not IS_NEWEST:
    MENDED.append(
        "Item = Struct.new(:name, :qty«¦, keyword_init: true»)\nputs Item.new(name: 'a', qty: 2).qty * 2"
    )


@pytest.fixture(autouse=True)
def chosen_ruby(monkeypatch):
    if IS_NEWEST:
        monkeypatch.setenv("PATH", tool("ruby/bin"), prepend=os.pathsep)


@pytest.mark.parametrize("case", MENDED, ids=range(len(MENDED)))
def test_mended(tmp_path, caplog, case):
    assert_mends(tmp_path, "main.rb", case)
    assert not caplog.records


@pytest.mark.parametrize("case, advice", LEFT, ids=range(len(LEFT)))
def test_what_is_no_bug_is_left(tmp_path, case, advice):
    said = verdict(tmp_path, "main.rb", case)
    assert said.startswith("left") and advice in said


@pytest.mark.parametrize("case", IN_DOUBT)
def test_a_guess_is_not_applied(tmp_path, case):
    assert verdict(tmp_path, "main.rb", case).startswith("not repaired")
