# frozen_string_literal: true

module ReknitProbe
  # Short views of errors and values, which run none of the program's own code.
  module Values
    PLAIN = [String, Symbol, Numeric, NilClass, TrueClass, FalseClass, Range, Regexp].freeze
    CLASS = Kernel.instance_method(:class)
    METHODS = Kernel.instance_method(:public_methods)
    VARIABLES = Kernel.instance_method(:instance_variables)
    VARIABLE = Kernel.instance_method(:instance_variable_get)

    module_function

    def error(error, depth = 1)
      found = {
        type: error.class.name.to_s,
        families: error.class.ancestors.grep(Class).filter_map(&:name),
        message: (error.respond_to?(:original_message) ? error.original_message : error.message)[0, 4000],
        stack: (error.backtrace || []).first(200).join("\n"),
        details: details(error)
      }
      owner = attempt { [error.receiver] } if error.respond_to?(:receiver)
      found[:owner] = view(owner.first, true) if owner
      found[:cause] = error(error.cause, depth + 1) if error.cause && depth < 5
      found
    end

    def details(error)
      found = %i[name key errno path].to_h do |name|
        [name, error.respond_to?(name) ? attempt { error.public_send(name) } : nil]
      end
      found[:corrections] = attempt { error.corrections.join(' ') }
      found.select { |_, value| PLAIN.any? { |kind| kind === value } && value }.transform_values(&:to_s)
    end

    # A built-in method has no frame of its own, so `binding` may be missing where one raises.
    def at(point)
      scope = point.binding or return []
      variables = scope.local_variables.first(100).to_h { |name| [name, scope.local_variable_get(name)] }
      VARIABLES.bind_call(scope.receiver).first(50).each do |name|
        variables[name] = VARIABLE.bind_call(scope.receiver, name)
      end
      path, line = scope.source_location
      code = attempt { File.readlines(path)[line - 1].sub(/.*ReknitProbe.mark\(-?\d+\);/, '') } || ''
      [{ line: line, variables: variables.transform_values { |each| view(each) },
         operands: operands(code, variables).transform_values { |each| view(each, true) } }]
    end

    # Each variable on a line, and what plain look-ups in it give, as in `order[:id]`.
    def operands(code, variables)
      code.scrub.scan(/(?<![\w.:])(@?\w+)((?:\[[^\[\]]+\])*)/).each_with_object({}) do |(name, keys), found|
        next unless variables.key?(name.to_sym)

        value = found[name] = variables[name.to_sym]
        keys.scan(/\[([^\[\]]+)\]/).flatten.reduce(name) do |source, key|
          index = key_of(key, variables)
          break unless index && (Hash === value || (Array === value && Integer === index.first))

          value = found["#{source}[#{key}]"] = value.fetch(index.first) { Hash === value ? value.default : nil }
          "#{source}[#{key}]"
        end
      end
    end

    def key_of(source, variables)
      case source
      when /\A-?\d+\z/ then [source.to_i]
      when /\A:(\w+)\z/ then [$1.to_sym]
      when /\A["']([^"'#]*)["']\z/ then [$1]
      else variables.key?(source.to_sym) ? [variables[source.to_sym]] : nil
      end
    end

    def view(value, with_members = false, depth = 0)
      found = { type: CLASS.bind_call(value).name.to_s, module: '', text: show(value)[0, 200] }
      found[:members] = METHODS.bind_call(value).first(800) if with_members
      found[:size] = value.size if [Array, Hash, String].any? { |kind| kind === value }
      found[:keys] = value.keys.first(50).map { |key| show(key) } if Hash === value
      items = Hash === value ? value.first(5).map(&:last) : (value.first(5) if Array === value)
      found[:items] = items.map { |each| view(each, false, depth + 1) } if items && depth < 2
      found
    end

    def show(value, depth = 0)
      case value
      when String then value[0, 200].inspect
      when *PLAIN, Module then value.inspect
      when Array then depth > 1 ? '[...]' : "[#{few(value) { |each| show(each, depth + 1) }}]"
      when Hash
        depth > 1 ? '{...}' : "{#{few(value) { |key, each| "#{show(key)} => #{show(each, depth + 1)}" }}}"
      else "#<#{CLASS.bind_call(value).name}>"
      end
    end

    def few(values, &block)
      [*values.first(5).map(&block), *('...' if values.size > 5)].join(', ')
    end

    def attempt
      yield
    rescue StandardError
      nil
    end
  end
end
