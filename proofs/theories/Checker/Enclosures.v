(** * Balls around kernel values

    Every legal expression, with or without a Gaussian, is enclosed by ball arithmetic. Only a
    Gaussian has a radius, and [bits] says how small that is. *)

From Svmref Require Export Expressions Exponential.

(** ** Definitions *)

(** ‖x - z‖² = ‖x‖² + ‖z‖² - 2⟨x, z⟩. In rationals nothing is lost when these cancel. *)
Definition squared_distance (x z : sparse) : Q :=
  qsub (qadd (sparse_dot x x) (sparse_dot z z)) (2 * sparse_dot x z).

Fixpoint enclose (bits : nat) (k : expression) (x z : input) : ball :=
  if is_rational k then exactly (evaluate k x z) else
  match k with
  | Gaussian gamma => exp_minus bits (gamma * squared_distance (entries x) (entries z))
  | Sum k k' => ball_add (enclose bits k x z) (enclose bits k' x z)
  | Product k k' => ball_mul (enclose bits k x z) (enclose bits k' x z)
  | Scaled c k => ball_scale c (enclose bits k x z)
  | Shifted k c => ball_add (enclose bits k x z) (exactly c)
  | Power k d => ball_pow (enclose bits k x z) d
  | _ => exactly (evaluate k x z)
  end.

(** ** The balls are right *)

Lemma real_squared_distance columns x z :
  well_formed columns x = true -> well_formed columns z = true ->
  ⟦squared_distance (entries x) (entries z)⟧ = ‖as_vector columns x ⊖ as_vector columns z‖².
Proof.
  intros Hx Hz. unfold squared_distance. to_reals.
  rewrite !(sparse_dot_correct columns) by assumption.
  fold (as_vector columns x) (as_vector columns z). expand. ring.
Qed.

(** The ball holds the kernel's value.

    Proof idea: by induction on the expression, with [exp_minus_holds] at each Gaussian.

    @claim gaussian-kernel: The executable checker encloses the value of every kernel expression
    that holds a Gaussian. *)
Theorem enclose_holds columns hint bits k x z :
  legal hint k = true -> well_formed columns x = true -> well_formed columns z = true ->
  holds (enclose bits k x z) (meaning columns k x z).
Proof.
  intros Hlegal Hx Hz.
  assert (Hexact : forall k, is_rational k = true ->
                     holds (exactly (evaluate k x z)) (meaning columns k x z)).
  { intros k' Hk'. rewrite <- evaluate_correct by assumption. apply holds_exactly. }
  induction k; cbn [enclose];
    match goal with |- context [if ?test then _ else _] => destruct test eqn:Hrational end;
    try (now apply Hexact); try discriminate; revert Hlegal; cbn [legal meaning]; to_reals.
  - intros Hgamma. unfold gaussian. rewrite <- Ropp_mult_distr_l.
    pose proof (inner_nonneg (as_vector columns x ⊖ as_vector columns z)) as Hdistance.
    rewrite <- real_squared_distance in * by assumption. rewrite <- Q2R_mult.
    apply exp_minus_holds. rewrite Q2R_mult. now apply Rmult_le_pos.
  - intros [H H']. auto using holds_add.
  - intros [H H']. auto using holds_mul.
  - intros [_ H]. auto using holds_scale.
  - intros [_ H]. auto using holds_add, holds_exactly.
  - auto using holds_pow.
Qed.

Example enclose_holds_example : satisfiable (@enclose_holds).
Proof.
  now exists 1%nat, no_hint, 64%nat, (Product (Gaussian 1) Linear),
    (Build_input [(O, 1%Q)] [] O), (Build_input [] [] 1).
Qed.
