# frozen_string_literal: true

# Loaded by `ruby -r` before the program. It reports a failure, one JSON line at a time, and loads
# no library to do so: the program may want another version of it.
module ReknitProbe
  MAX_RAISES = 100

  class << self
    def start(place, seed, wanted)
      @owner = Process.pid
      if place.match?(/\A\d+\z/)
        watch_script(Integer(place), Integer(seed), wanted)
      else
        @report = File.open(place, 'a')
        require_relative 'runners'
      end
      @report.sync = true
      watch_raises if wanted == 'values'
    end

    def write(kind, content)
      @report.write("#{json([kind, content])}\n")
    rescue IOError, SystemCallError
      nil # the program has closed the descriptor
    end

    # In a trial, marked statements call this. A negative number starts a test.
    def mark(number)
      @marked = {} if !@marked || number.negative?
      write('mark', [Process.pid.to_s, number]) unless @marked[number]
      @marked[number] = true
    end

    def describe(error)
      require_relative 'values'
      Values.error(error)
    end

    private

    def watch_script(descriptor, seed, wanted)
      ENV.delete('REKNIT_ORDERS')
      @report = IO.for_fd(descriptor, 'a', autoclose: false)
      @report.close_on_exec = true
      srand(seed)
      # Registered first, so it runs last.
      at_exit do
        failed = $! && !($!.is_a?(SystemExit) && $!.success?)
        write('error', describe($!)) if failed && Process.pid == @owner
      end
      trap('XCPU') { stuck } unless wanted.empty?
    end

    def stuck
      write('error', { type: 'Timeout', message: '', stack: caller.join("\n") })
      exit!(124)
    end

    # Each raise has its frame's variables. A trace costs time, so it is for trials only.
    def watch_raises
      require_relative 'scope'
      raises = 0
      TracePoint.new(:raise) do |point|
        error = point.raised_exception
        # RubyGems raises and rescues LoadError for each gem that it finds.
        next if error.is_a?(SystemExit) || error.is_a?(LoadError)
        next point.disable if (raises += 1) > MAX_RAISES

        values = Values.attempt { [Scope.new(point.binding).described] } || []
        write('seen', { message: describe(error)[:message], values: values })
      end.enable
    end

    def json(value)
      case value
      when Hash then "{#{value.map { |key, each| "#{json(key)}:#{json(each)}" }.join(',')}}"
      when Array then "[#{value.map { |each| json(each) }.join(',')}]"
      when Numeric, true, false then value.to_s
      when nil then 'null'
      else
        text = value.to_s.dup.force_encoding('UTF-8').scrub
        "\"#{text.gsub(/["\\\x00-\x1f]/) { |each| format('\\u%04x', each.ord) }}\""
      end
    end
  end
end

orders = ENV['REKNIT_ORDERS']&.match(/\A(.*) (\d+) (\w*)\z/)
ReknitProbe.start(*orders.captures) if orders
