# frozen_string_literal: true

# Add each outcome of Minitest and RSpec to the report, and pass over tests that are not wanted.
module ReknitProbe
  def self.outcome(test, outcome, seconds, error)
    write('test', [test, outcome, seconds || 0])
    return unless outcome == 'failed' && error

    sides = error.message.match(/^ *expected: (.*)\n *(?:actual|got): (.*)/i)
    write('error', [test, describe(error), sides ? sides.captures.reverse : []])
  end

  module MinitestReporter
    def start
      ReknitProbe.write('started', 'minitest')
      super
    end

    def record(result)
      outcome = result.skipped? ? 'skipped' : (result.passed? ? 'passed' : 'failed')
      test = "#{result.klass}::#{result.name}"
      ReknitProbe.outcome(test, outcome, result.time, result.failure&.error)
      super
    end

    def report
      ReknitProbe.write('ended', '')
      super
    end
  end

  module RSpecReporter
    def start(...)
      ReknitProbe.write('started', 'rspec')
      super
    end

    def example_finished(example)
      result = example.execution_result
      outcome = result.status == :pending ? 'skipped' : result.status.to_s
      test = "#{example.id}::#{example.full_description}"
      ReknitProbe.outcome(test, outcome, result.run_time, result.exception)
      super
    end

    def notify_non_example_exception(error, description)
      ReknitProbe.write('uncollected', description.lines.first.strip)
      ReknitProbe.write('error', ['', ReknitProbe.describe(error), []])
      super
    end

    def finish
      ReknitProbe.write('ended', '')
      super
    end
  end

  ONLY = ENV.fetch('REKNIT_ONLY', '').split("\n").freeze

  module MinitestSelection
    def runnable_methods
      super.select { |each| ONLY.include?("#{name}::#{each}") }
    end
  end

  module RSpecSelection
    def filtered_examples
      super.select { |each| ONLY.include?("#{each.id}::#{each.full_description}") }
    end
  end

  SELECTIONS = {
    'Minitest::Test' => MinitestSelection,
    'RSpec::Core::ExampleGroup' => RSpecSelection
  }.freeze
  REPORTERS = {
    'Minitest::CompositeReporter' => MinitestReporter,
    'RSpec::Core::Reporter' => RSpecReporter
  }.freeze
  NAME = Module.instance_method(:name)
  # The program loads its own runner, so each is joined as its reporter's class ends.
  TracePoint.new(:end) do |point|
    name = NAME.bind_call(point.self)
    point.self.prepend(REPORTERS[name]) if REPORTERS[name]
    point.self.singleton_class.prepend(SELECTIONS[name]) if SELECTIONS[name] && !ONLY.empty?
  end.enable

  at_exit { write('error', ['', describe($!), []]) if $! && !$!.is_a?(SystemExit) }
end
