/* Weka's SMO and SMOreg behind the svmref protocol.
 *
 *     svmref test command --persistent -- java -cp weka.jar:gson.jar WekaSvm.java
 */
import com.google.gson.*;
import java.io.*;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.util.*;
import weka.classifiers.functions.*;
import weka.classifiers.functions.supportVector.*;
import weka.core.*;

public class WekaSvm {
    static class KernelSpec { String type; int degree; double gamma, coef0; }
    static class Request {
        Long id;
        String task, bias = "free", loss = "hinge";
        KernelSpec kernel;
        double tol, epsilon;
        double[] y, targets, C;
        double[][] X, Z;
    }
    static class Unsupported extends Exception { Unsupported(String why) { super(why); } }

    static final List<String> TASKS = List.of("fit", "multiclass", "regression");
    static final List<String> LOSSES = List.of("hinge", "epsilon_insensitive");
    static final Map<String, Object> SUPPORTS = Map.of(
        "tasks", TASKS, "kernels", List.of("linear", "polynomial", "gaussian"),
        "biases", List.of("free"), "losses", LOSSES, "hard_margin", false);

    /* A linear model collapses to w, which is judged by its objective. That needs a finer stop. */
    static final double LINEAR_TOL_FACTOR = 1e-3;

    static void require(boolean holds, String otherwise) throws Unsupported {
        if (!holds) throw new Unsupported(otherwise);
    }

    /* Weka shows a kernel model's coefficients only as text, with four decimals. */
    @SuppressWarnings("unchecked")
    static <T> T hidden(Class<?> owner, Object model, String name) throws Exception {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return (T) field.get(model);
    }

    static Kernel kernel(KernelSpec k) throws Unsupported {
        if (k.type.equals("gaussian")) {
            RBFKernel gaussian = new RBFKernel();
            gaussian.setGamma(k.gamma);
            return gaussian;
        }
        PolyKernel polynomial = new PolyKernel();
        if (k.type.equals("linear")) return polynomial;
        require(k.type.equals("polynomial") && k.degree > 1 && k.gamma == 1
            && (k.coef0 == 0 || k.coef0 == 1), "only the polynomials <x, z>^d and (<x, z> + 1)^d");
        polynomial.setExponent(k.degree);
        polynomial.setUseLowerOrder(k.coef0 == 1);
        return polynomial;
    }

    /* The rows, each weighted by its share of the largest C. Without `classes` it is regression. */
    static Instances table(Request r, double[] classes) {
        int width = r.X[0].length;
        FastVector columns = new FastVector(), names = new FastVector();
        for (int j = 0; j < width; j++) columns.addElement(new Attribute("x" + j));
        for (double label : classes) names.addElement(String.valueOf(label));
        columns.addElement(r.y == null ? new Attribute("y") : new Attribute("y", names));
        Instances table = new Instances("data", columns, r.X.length);
        table.setClassIndex(width);
        for (int i = 0; i < r.X.length; i++) {
            double[] values = Arrays.copyOf(r.X[i], width + 1);
            values[width] = r.y == null ? r.targets[i] : Arrays.binarySearch(classes, r.y[i]);
            table.add(new Instance(r.C[i] / largestCost(r), values));
        }
        return table;
    }

    static double largestCost(Request r) { return Arrays.stream(r.C).max().getAsDouble(); }

    static boolean isLinear(Request r) { return r.kernel.type.equals("linear"); }

    static double tolerance(Request r) { return isLinear(r) ? r.tol * LINEAR_TOL_FACTOR : r.tol; }

    static Map<String, Object> classification(Request r) throws Exception {
        double[] classes = Arrays.stream(r.y).distinct().sorted().toArray();
        require(classes.length > 1, "both classes need a row");
        Instances table = table(r, classes);
        SMO smo = new SMO();
        smo.setFilterType(new SelectedTag(SMO.FILTER_NONE, SMO.TAGS_FILTER));
        smo.setKernel(kernel(r.kernel));
        smo.setC(largestCost(r));
        smo.setToleranceParameter(tolerance(r));
        smo.buildClassifier(table);
        if (r.task.equals("multiclass")) {
            double[] labels = new double[r.Z.length];
            for (int i = 0; i < labels.length; i++) {
                Instance point = new Instance(1, Arrays.copyOf(r.Z[i], table.numAttributes()));
                point.setDataset(table);
                labels[i] = classes[(int) smo.classifyInstance(point)];
            }
            return Map.of("labels", labels);
        }
        double b = -smo.bias()[0][1];
        if (isLinear(r)) {
            double[] w = new double[r.X[0].length], weights = smo.sparseWeights()[0][1];
            int[] columns = smo.sparseIndices()[0][1];
            for (int k = 0; k < weights.length; k++) w[columns[k]] = weights[k];
            return Map.of("w", w, "b", b);
        }
        /* Weka shuffles the rows, so each multiplier is given with its point. */
        Object pair = WekaSvm.<Object[][]>hidden(SMO.class, smo, "m_classifiers")[0][1];
        Instances rows = hidden(SMO.BinarySMO.class, pair, "m_data");
        double[] alpha = hidden(SMO.BinarySMO.class, pair, "m_alpha");
        List<double[]> vectors = new ArrayList<>();
        List<Double> coefficients = new ArrayList<>();
        for (int i = 0; i < alpha.length; i++) {
            if (alpha[i] == 0) continue;
            vectors.add(Arrays.copyOf(rows.instance(i).toDoubleArray(), r.X[0].length));
            coefficients.add(alpha[i] * classes[(int) rows.instance(i).classValue()]);
        }
        return Map.of("support_vectors", vectors, "dual_coef", coefficients, "b", b);
    }

    static Map<String, Object> regression(Request r) throws Exception {
        RegSMOImproved solver = new RegSMOImproved();
        solver.setEpsilonParameter(r.epsilon);
        solver.setTolerance(tolerance(r));
        SMOreg smo = new SMOreg();
        smo.setFilterType(new SelectedTag(SMOreg.FILTER_NONE, SMOreg.TAGS_FILTER));
        smo.setKernel(kernel(r.kernel));
        smo.setC(largestCost(r));
        smo.setRegOptimizer(solver);
        smo.buildClassifier(table(r, new double[0]));
        double b = -WekaSvm.<Double>hidden(RegOptimizer.class, solver, "m_b");
        if (isLinear(r)) {
            double[] w = hidden(RegOptimizer.class, solver, "m_weights");
            return Map.of("w", Arrays.copyOf(w, r.X[0].length), "b", b);
        }
        double[] coefficients = new double[r.X.length];
        for (int i = 0, kept = 0; i < r.X.length; i++) /* rows of weight 0 were dropped */
            if (r.C[i] > 0) coefficients[i] = solver.m_alpha[kept] - solver.m_alphaStar[kept++];
        return Map.of("dual_coef", coefficients, "b", b);
    }

    static Map<String, Object> answer(Request r) {
        try {
            require(TASKS.contains(r.task) && r.bias.equals("free") && LOSSES.contains(r.loss)
                && r.X != null && Double.isFinite(largestCost(r)), "see supports");
            return r.y == null ? regression(r) : classification(r);
        } catch (Unsupported error) {
            return Map.of("status", "unsupported", "message", error.getMessage());
        } catch (Exception error) {
            return Map.of("status", "error", "message", error.toString());
        }
    }

    public static void main(String[] arguments) throws IOException {
        Gson json = new GsonBuilder().serializeSpecialFloatingPointValues().create();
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
