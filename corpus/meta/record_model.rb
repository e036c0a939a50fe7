# An in-memory model layer with typed columns, validations and associations.

module Inflect
  def self.camelize(word) = word.to_s.split("_").map(&:capitalize).join
  def self.underscore(word) = word.gsub(/(?<=[a-z])(?=[A-Z])/, "_").downcase
end

class Record
  CASTS = { string: :to_s, integer: :to_i, float: :to_f, symbol: :to_sym }.freeze

  class << self
    attr_reader :columns, :rules, :all

    def inherited(model)
      super
      model.instance_variable_set(:@columns, {})
      model.instance_variable_set(:@rules, [])
      model.instance_variable_set(:@all, [])
      model.column :id, :integer
    end

    def column(name, type, default: nil)
      columns[name] = default
      define_method(name) { instance_variable_get("@#{name}") }
      define_method("#{name}=") do |value|
        value = value&.send(CASTS.fetch(type))
        changes[name] = [send(name), value] unless value == send(name)
        instance_variable_set("@#{name}", value)
      end
    end

    def validates(name, **checks) = checks.each { |kind, option| rules << [name, kind, option] }
    def scope(name, test) = define_singleton_method(name) { |*args| all.select { |r| r.instance_exec(*args, &test) } }
    def create(**attributes) = new(**attributes).tap(&:save)
    def where(conditions) = all.select { |r| conditions.all? { |name, want| want === r.send(name) } }

    def belongs_to(name)
      column :"#{name}_id", :integer
      define_method(name) { Object.const_get(Inflect.camelize(name)).find_by_id(send("#{name}_id")) }
      define_method("#{name}=") { |owner| send("#{name}_id=", owner.id) }
    end

    def has_many(plural)
      key = "#{Inflect.underscore(name)}_id"
      define_method(plural) { Object.const_get(Inflect.camelize(plural).chomp("s")).where(key => id) }
    end

    def method_missing(name, *values)
      fields = finder_fields(name) or return super
      where(fields.zip(values).to_h).first
    end

    def respond_to_missing?(name, _private = false) = !!finder_fields(name) || super

    private

    def finder_fields(name)
      fields = name[/\Afind_by_(\w+)\z/, 1]&.split("_and_")&.map(&:to_sym)
      fields if fields&.all? { |field| columns.key?(field) }
    end
  end

  def initialize(**attributes)
    self.class.columns.merge(attributes).each { |name, value| public_send(:"#{name}=", value) }
  end

  def changes = @changes ||= {}
  def to_h = self.class.columns.keys.to_h { |name| [name, instance_variable_get("@#{name}")] }
  def inspect = "#<#{self.class} #{to_h.map { |k, v| "#{k}: #{v.inspect}" }.join(", ")}>"

  def errors
    self.class.rules.filter_map do |name, kind, option|
      problem = send("check_#{kind}", send(name), option)
      "#{name} #{problem}" if problem
    end
  end

  def save
    return false if errors.any?
    self.id ||= self.class.all.push(self).size
    changes.clear
    true
  end

  private

  def check_presence(value, _) = ("is required" if value.to_s.strip.empty?)
  def check_in(value, allowed) = ("must be in #{allowed}" unless allowed.include?(value))
  def check_format(value, pattern) = ("must match #{pattern.source}" unless pattern.match?(value))
end

class TreeNursery < Record
  column :name, :string
  column :postcode, :string
  has_many :saplings
  validates :name, presence: true
  validates :postcode, format: /\A\d{4}\z/
end

class Sapling < Record
  column :species, :symbol
  column :height, :float, default: 0.3
  belongs_to :tree_nursery
  validates :species, presence: true, in: %i[oak rowan lime]
  validates :height, in: 0.1..4.0
  scope :taller_than, ->(metres) { height > metres }
end

hill = TreeNursery.create(name: "Hilltop", postcode: 4410)
vale = TreeNursery.create(name: "Vale", postcode: "0923")
[["oak", "1.8", hill], [:rowan, 2, hill], [:oak, 0.6, vale]].each do |species, height, tree_nursery|
  p Sapling.create(species:, height:, tree_nursery:)
end
p TreeNursery.new(name: " ").errors, Sapling.new(species: "palm", height: 9).errors

TreeNursery.all.each { |n| puts "#{n.name} (#{n.postcode}) grows #{n.saplings.map(&:species).join(" and ")}" }
puts "tall: #{Sapling.taller_than(1).map(&:id)}, short: #{Sapling.where(height: ..1).map(&:id)}"

tree = Sapling.find_by_species_and_height(:oak, 0.6)
tree.height += 0.25
tree.tree_nursery = hill
p tree.changes
puts "saved: #{tree.save}, now at #{tree.tree_nursery.name}, pending #{tree.changes}"
p %i[find_by_height find_by_colour].map { |finder| Sapling.respond_to?(finder) }

[-> { Sapling.find_by_colour("red") }, -> { Sapling.new(age: 3) }].each do |mistake|
  mistake.call
rescue NoMethodError => e
  puts e.message
end
