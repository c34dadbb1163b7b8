(* For the bridge tests: what stands in for the reals when the theorems' definitions run.
   Arithmetic is exact, on rationals. *)

(* In Coq, 1/0 is 0. *)
let inverse x = if Q.sign x = 0 then Q.zero else Q.inv x

(* Exact on the square of a rational, so that ties stay ties; else good to 200 bits. *)
let sqrt (x : Q.t) =
  Q.make (Z.sqrt (Z.shift_left (Z.mul x.num x.den) 400)) (Z.shift_left x.den 200)

(* These two have the accuracy of floats. In Coq, ln x is 0 unless x > 0. *)
let exp x = Q.of_float (Float.exp (Q.to_float x))

let ln x =
  let bits = max 0 (Z.numbits (Q.num x) - Z.numbits (Q.den x)) in
  if Q.sign x <= 0 then Q.zero
  else Q.of_float (Float.log (Q.to_float (Q.div_2exp x bits)) +. (float bits *. Float.log 2.))
