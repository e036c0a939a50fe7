module Internal
  # The sleeping tasks that have a deadline, as a binary heap. Each knows its position, so that it can leave early.
  class Alarms
    def initialize
      @tasks = []
    end

    def first = @tasks.first
    def empty? = @tasks.empty?
    def clear = @tasks.clear
    def set(task) = settle(task, @tasks.__push(task).length - 1)

    def cancel(task)
      position = task.alarm
      return if position < 0

      last = @tasks.pop
      settle(last, position) if last && position < @tasks.length
      task.alarm = -1
    end

    # Puts the task where it belongs, starting from a position that is free.
    def settle(task, position)
      while position > 0 && task.deadline < at((position - 1) / 2).deadline
        position = move((position - 1) / 2, position)
      end
      while (child = (position * 2) + 1) < @tasks.length
        child += 1 if child + 1 < @tasks.length && at(child + 1).deadline < at(child).deadline
        break if task.deadline <= at(child).deadline

        position = move(child, position)
      end
      place(task, position)
    end

    def at(position) = Primitive.array_load(@tasks, position)

    def move(from, to)
      place(at(from), to)
      from
    end

    def place(task, position)
      Primitive.array_store(@tasks, position, task)
      task.alarm = position
    end
  end
end
