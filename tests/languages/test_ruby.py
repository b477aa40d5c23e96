"""Ruby's probe, guards and effects."""

import pytest
from runtimes import IS_NEWEST, assert_mended, equip, lay, mends
from unconfined import Program, effects, objection

from reknit.workspace import UNCHANGED

HEALTHY = """
at_exit { puts "bye #{$!.inspect}" }
p $0, __FILE__ == $PROGRAM_NAME, ARGV, ENV.keys.grep(/REKNIT_ORDERS|RUBYOPT/), defined?(JSON)
trap('USR1') { puts 'signalled' }
Process.kill('USR1', $$)
Process.wait(fork { exit!(2) })
p $?.exitstatus, File.open(__FILE__, &:fileno), DATA.read
exit
__END__
data
"""


def test_a_healthy_run_is_a_plain_run(box):
    equip(box).write("main.rb", HEALTHY)
    ours, plain = box.reknit("main.rb", "-x"), box.execute(["ruby", "main.rb", "-x"])
    assert (ours.stdout, ours.stderr, ours.returncode) == (plain.stdout, plain.stderr, 0)


def test_a_gemfile_is_obeyed(box):
    equip(box).write("main.rb", "puts Bundler.default_gemfile.basename\n")
    box.write("Gemfile", "gem 'no_such_gem'\n")
    result = box.reknit("main.rb")
    assert result.verdict == "left" and "bundle install" in result.last_line
    box.write("Gemfile", "\n")
    assert box.reknit("main.rb").stdout == "Gemfile\n"


def test_a_failure_has_its_receiver_and_values(tmp_path):
    source = "Line = Struct.new(:item)\nRATE = 2\nline = Line.new({ qty: '3' })\nline.item[:qty].round * RATE\n"
    failure = Program(tmp_path, {"main.rb": source}).attempt(UNCHANGED, UNCHANGED, (), 0).failure
    assert failure.error.owner.text == '"3"'
    seen = {source: value.text for source, value in failure.frame.operands.items()}
    assert (seen["line.item"], seen["line.item[:qty]"], seen["RATE"]) == (
        '{:qty => "3"}',
        '"3"',
        "2",
    )


def test_several_faults_are_mended_in_one_run(box):
    source = """require 'json'

totals = «{}¦Hash.new(0)»
JSON.parse(File.read('o.json')).each do |order|
  totals[order['to']] += «order['sum']¦Float(order['sum'])»
end
puts totals.«lenght¦length», totals['a']
"""
    orders = '[{"to": "a", "sum": "1.5"}, {"to": "a", "sum": "2"}]'
    assert mends(box, {"main.rb": source, "o.json": orders}).stdout == "1\n3.5\n"


COUNT = "def count(words)\n  seen = «{}¦Hash.new(0)»\n  words.each { |word| seen[word] += 1 }\n  seen\nend\n"
MINITEST = "require 'minitest/autorun'\nrequire 'count'\n\nclass CountTest < Minitest::Test\n  def test_two\n    assert_equal 2, count(%w[a a])['a']\n  end\nend\n"
RSPEC = "require 'count'\n\nRSpec.describe 'count' do\n  it 'counts' do\n    expect(count(%w[a a])['a']).to eq(2)\n  end\nend\n"


@pytest.mark.parametrize(
    "tests, command",
    [
        ({"test/count_test.rb": MINITEST}, "ruby -Ilib test/count_test.rb"),
        pytest.param(
            {"spec/count_spec.rb": RSPEC},
            "rspec",
            marks=[pytest.mark.full, pytest.mark.skipif(IS_NEWEST, reason="Debian's only")],
        ),
    ],
    ids=["minitest", "rspec"],
)
def test_a_crash_under_tests_is_mended(box, tests, command):
    files = {"lib/count.rb": COUNT, **tests}
    lay(equip(box), files)
    assert_mended(box, files, box.reknit("--test", command), "verified")


FAILING = "ages = { a: 1 }\nputs ages[:b].succ\n"


@pytest.mark.parametrize(
    "new",
    [
        "ages[:b].succ rescue nil",
        "ages[:b]&.succ",
        "ages[:b].to_i.succ",
        "(ages[:b] || 0).succ",
        "ages.fetch(:b, 0).succ",
        "ages.fetch(:b) { 0 }.succ",
        "ages[:b].succ if ages[:b]",
        "Array(ages[:b]).map(&:succ)",
        "ages[:b]",
    ],
)
def test_masking_is_refused(tmp_path, new):
    assert objection(tmp_path, "main.rb", FAILING, FAILING.replace("ages[:b].succ", new))


def test_a_handler_may_not_be_made_to_report_success(tmp_path):
    source = "begin\n  nil.succ\nrescue => error\n  warn error.full_message\n  exit 1\nend\n"
    assert objection(tmp_path, "main.rb", source, source.replace("exit 1", "exit 0"))


@pytest.mark.parametrize(
    "source",
    [
        "File.open('a', 'a') { |file| file << 1 }",
        "File.open('a', mode: 'w')",
        "CSV.open('a', 'ab')",
        "File.delete('a')",
        "FileUtils.mv('a', 'b')",
        "open('|rm a')",
        "`rm a`",
        "system 'rm a'",
        "fork",
        "File.open('a', encoding: 'utf-8', mode: 'a')",
        "File.open(log_for(day, kind: 1), 'a')",
        "File.open(*target)",
        "names.each(&File.method(:delete))",
        "autoload :Mailer, './mailer'",
        "Bundler.require",
        "ARGF.inplace_mode = '.bak'",
        "UDPSocket.new.connect(host, 1)",
        "require 'main'",
    ],
)
def test_what_may_change_something_is_an_effect(tmp_path, source):
    assert effects(tmp_path, "main.rb", source + "\n")


def test_reading_and_printing_are_no_effects(tmp_path):
    source = "File.open('a', 'r') { |file| $stdout.write(file.read) }\n[1].delete(1)\n"
    source += "File.open(File.join(folder, 'a'), encoding: 'utf-8', &:read)\n"
    assert effects(tmp_path, "main.rb", source) == []
