# `<<~` around interpolations, blank lines, tabs, escapes and inner heredocs.
x = 1
p <<~A
  #{x} and   #{x}    more
    two
A
p <<~A
    
    a
      
    b
A
p <<~A
  \tx
  \ y
   z\n  w
A
p <<~A
  a \
    b
  c
A
p <<~'A'
  a \
    b
  c#{x}
A
p <<~A, <<~B
    one #{<<~C} after
      inner
        more
    C
    two
  A
	tab
	  deeper
         nine
B
p <<~A
  #{[1,
2].size} x
    #@a y
A
p <<~A
A
p <<~A
  
   
A
p <<~A
  a \\
    b
A
p <<~A
    a
  	b
A
p <<~A
  a
#{x}
A
p <<~`A`
  echo "a
    b"
A
p __LINE__
