/* LIBSVM's Java library behind the svmref protocol: one request a line, one reply a line.
 *
 *     svmref test command --persistent -- java -cp libsvm.jar:gson.jar Adapter.java
 */
import com.google.gson.Gson;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import libsvm.*;

public class Adapter {
    /* Gson fills the fields that a request has, and reads a number in a string as a double. */
    static class Kernel { String type; int degree; double gamma, coef0; }
    static class Request {
        Long id;
        String task, bias, loss;
        Kernel kernel;
        double tol, epsilon;
        double[] y, targets, C;
        double[][] X;
    }

    /* In the order of LIBSVM's kernel types. */
    static final List<String> KERNELS = List.of("linear", "polynomial", "gaussian");
    static final List<String> TASKS = List.of("fit", "regression");
    static final List<String> LOSSES = List.of("hinge", "epsilon_insensitive");
    static final Map<String, Object> SUPPORTS = Map.of(
        "tasks", TASKS, "kernels", KERNELS, "biases", List.of("free"), "losses", LOSSES,
        "weights", false, "hard_margin", false);

    static boolean isSupported(Request r) {
        return TASKS.contains(r.task) && KERNELS.contains(r.kernel.type) && r.bias.equals("free")
            && LOSSES.contains(r.loss) && Double.isFinite(r.C[0])
            && Arrays.stream(r.C).allMatch(cost -> cost == r.C[0]);
    }

    static svm_node[] nodes(double[] row) {
        svm_node[] nodes = new svm_node[row.length];
        for (int j = 0; j < row.length; j++) {
            nodes[j] = new svm_node();
            nodes[j].index = j + 1;
            nodes[j].value = row[j];
        }
        return nodes;
    }

    static Map<String, Object> answer(Request r) {
        if (!isSupported(r)) return Map.of("status", "unsupported");
        boolean classifies = r.task.equals("fit");
        if (r.C[0] == 0 || classifies && Arrays.stream(r.y).distinct().count() < 2)
            return Map.of("status", "unsupported", "message", "both classes need a row with C > 0");
        svm_problem problem = new svm_problem();
        problem.l = r.X.length;
        problem.y = classifies ? r.y : r.targets;
        problem.x = Arrays.stream(r.X).map(Adapter::nodes).toArray(svm_node[][]::new);
        svm_parameter p = new svm_parameter();
        p.svm_type = classifies ? svm_parameter.C_SVC : svm_parameter.EPSILON_SVR;
        p.kernel_type = KERNELS.indexOf(r.kernel.type);
        p.degree = r.kernel.degree; p.gamma = r.kernel.gamma; p.coef0 = r.kernel.coef0;
        p.C = r.C[0]; p.p = r.epsilon; p.eps = r.tol; p.cache_size = 100; p.shrinking = 1;

        /* LIBSVM tells of its iteration limit only on standard error. */
        PrintStream errors = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log));
        svm_model model;
        try { model = svm.svm_train(problem, p); } finally { System.setErr(errors); }
        if (log.toString().contains("max number of iterations"))
            return Map.of("status", "not_converged");

        double side = classifies ? model.label[0] : 1; /* the label of positive scores */
        double[] coefficients = new double[problem.l];
        for (int k = 0; k < model.l; k++)
            coefficients[model.sv_indices[k] - 1] = side * model.sv_coef[0][k];
        return Map.of("dual_coef", coefficients, "b", -side * model.rho[0]);
    }

    public static void main(String[] arguments) throws IOException {
        svm.svm_set_print_string_function(text -> {}); /* standard output is for replies */
        Gson json = new Gson().newBuilder().serializeSpecialFloatingPointValues().create();
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = input.readLine()) != null; ) {
            Request request = json.fromJson(line, Request.class);
            Map<String, Object> reply = new HashMap<>(answer(request));
            reply.put("id", request.id);
            reply.put("supports", SUPPORTS);
            System.out.println(json.toJson(reply));
        }
    }
}
