# frozen_string_literal: true

module ReknitProbe
  # Short views of errors and values, which run none of the program's own code.
  module Values
    PLAIN = [String, Symbol, Numeric, NilClass, TrueClass, FalseClass, Range, Regexp].freeze
    CLASS = Kernel.instance_method(:class)
    METHODS = Kernel.instance_method(:public_methods)

    module_function

    def error(error, depth = 1)
      found = {
        type: error.class.name.to_s,
        families: error.class.ancestors.grep(Class).filter_map(&:name),
        message: attempt { message(error)[0, 4000] } || '',
        stack: (error.backtrace || []).first(200).join("\n"),
        details: details(error)
      }
      owner = attempt { [error.receiver] } if error.respond_to?(:receiver)
      found[:owner] = view(owner.first, true) if owner
      found[:cause] = error(error.cause, depth + 1) if error.cause && depth < 5
      found
    end

    # Without what did_you_mean and error_highlight add to it.
    def message(error)
      error.respond_to?(:original_message) ? error.original_message : error.message
    end

    def details(error)
      found = %i[name key errno path].to_h do |name|
        [name, error.respond_to?(name) ? attempt { error.public_send(name) } : nil]
      end
      found[:corrections] = attempt { error.corrections.join(' ') }
      plain = found.select { |_, value| PLAIN.any? { |kind| kind === value } && value }
      plain.transform_values(&:to_s)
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
      when Hash then depth > 1 ? '{...}' : "{#{few(value) { |pair| entry(*pair, depth + 1) }}}"
      else "#<#{CLASS.bind_call(value).name}>"
      end
    end

    def entry(key, value, depth)
      "#{show(key, depth)} => #{show(value, depth)}"
    end

    def few(values, &block)
      [*values.first(5).map(&block), *('...' if values.size > 5)].join(', ')
    end

    def attempt
      yield
    rescue StandardError, SystemStackError
      nil
    end
  end
end
