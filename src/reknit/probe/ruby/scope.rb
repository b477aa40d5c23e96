# frozen_string_literal: true

require_relative 'values'

module ReknitProbe
  # The variables where an error is raised, and what plain look-ups on that line give, such as
  # `order[:id]` or `item.price`. It runs none of the program's own code.
  class Scope
    VARIABLES = Kernel.instance_method(:instance_variables)
    VARIABLE = Kernel.instance_method(:instance_variable_get)
    STEP = /\[[^\[\]]+\]|\.fetch\([^(),]+\)|\.\w+[?!]?/.freeze
    LOOK_UP = /(?<![\w.:])(@?[A-Za-z_]\w*)((?:#{STEP})*)/.freeze
    MARKER = /::ReknitProbe\.mark\(-?\d+\);/.freeze

    def initialize(scope)
      @self = scope.receiver
      @path, @line = scope.source_location
      locals = scope.local_variables.first(100)
      @variables = locals.to_h { |name| [name.to_s, scope.local_variable_get(name)] }
      VARIABLES.bind_call(@self).first(50).each do |name|
        @variables[name.to_s] = VARIABLE.bind_call(@self, name)
      end
    end

    def described
      {
        line: @line,
        variables: @variables.transform_values { |value| Values.view(value) },
        operands: operands.transform_values { |value| Values.view(value, true) }
      }
    end

    private

    def operands
      code = Values.attempt { File.readlines(@path)[@line - 1].scrub.gsub(MARKER, '') } || ''
      inner = code.scan(/\[([^\[\]]+)\]/).join(' ')
      "#{code} #{inner}".scan(LOOK_UP).each_with_object({}) do |(source, steps), found|
        held = named(source)
        [*steps.scan(STEP), nil].each do |step|
          break if held.empty?

          found[source] = held.first
          source, held = source + step, stepped(held.first, step) if step
        end
      end
    end

    # This and the next three give a value in a list, which is empty where it is not known.
    def named(name)
      return [@variables[name]] if @variables.key?(name)
      return [nil] if name.start_with?('@')
      return member(@self, name) unless name.match?(/\A[A-Z]/)

      own = Module === @self ? @self : Values::CLASS.bind_call(@self)
      holder = [own, Object].find { |each| each.const_defined?(name) && !each.autoload?(name) }
      holder ? [holder.const_get(name)] : []
    end

    def stepped(value, step)
      source = step[/\A(?:\[|\.fetch\()(.*).\z/, 1]
      return member(value, step[1..]) unless source

      literal(source).flat_map do |key|
        if Hash === value then value.key?(key) || !value.default_proc ? [value[key]] : []
        elsif Array === value then Integer === key ? [value[key]] : []
        elsif MatchData === value then Values.attempt { [value[key]] } || []
        else Values::CLASS.bind_call(value).name == 'CSV::Row' ? [value[key]] : []
        end
      end
    end

    def member(value, name)
      return [value[name]] if Struct === value && value.members.include?(name.to_sym)
      return [value.public_send(name)] if Array === value && %w[first last size].include?(name)

      is_held = VARIABLES.bind_call(value).include?(:"@#{name}")
      is_held ? [VARIABLE.bind_call(value, "@#{name}")] : []
    end

    def literal(source)
      case source
      when /\A-?\d+\z/ then [source.to_i]
      when /\A:(\w+)\z/ then [Regexp.last_match(1).to_sym]
      when /\A["']([^"'#]*)["']\z/ then [Regexp.last_match(1)]
      else @variables.slice(source).values
      end
    end
  end
end
