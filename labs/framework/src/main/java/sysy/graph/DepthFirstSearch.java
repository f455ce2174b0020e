package sysy.graph;

import java.util.Arrays;

/**
 * An iterative depth-first search (DFS) from node 0. It visits a node's last edge first, so that reverse postorder
 * lists a branch's targets in operand order.
 */
final class DepthFirstSearch {
    /** The reachable nodes, in preorder. */
    final int[] preorder;
    /** The reachable nodes, in postorder. */
    final int[] postorder;
    /** For each node, its index in {@link #preorder}, or -1 if it is unreachable. */
    final int[] preorderNumber;
    /** For each node, the index in {@link #preorder} just after its last descendant. */
    final int[] subtreeEnd;
    /** For each node, its parent in the DFS tree. */
    final int[] parent;

    DepthFirstSearch(int[][] edges) {
        int size = edges.length;
        int[] preorderBuffer = new int[size];
        int[] postorderBuffer = new int[size];
        int[] visitedEdgeCounts = new int[size];
        preorderNumber = new int[size];
        subtreeEnd = new int[size];
        parent = new int[size];
        Arrays.fill(preorderNumber, -1);
        preorderNumber[0] = 0;
        parent[0] = -1;
        int preorderCount = 1;
        int postorderCount = 0;
        int node = 0;
        while (node >= 0) {
            if (visitedEdgeCounts[node] == edges[node].length) {
                postorderBuffer[postorderCount++] = node;
                subtreeEnd[node] = preorderCount;
                node = parent[node];
                continue;
            }
            int successor = edges[node][edges[node].length - ++visitedEdgeCounts[node]];
            if (preorderNumber[successor] < 0) {
                preorderNumber[successor] = preorderCount;
                preorderBuffer[preorderCount++] = successor;
                parent[successor] = node;
                node = successor;
            }
        }
        preorder = Arrays.copyOf(preorderBuffer, preorderCount);
        postorder = Arrays.copyOf(postorderBuffer, postorderCount);
    }

    /** Returns whether {@code node} is in the DFS subtree of {@code ancestor}, which includes its root. */
    boolean isAncestor(int ancestor, int node) {
        return preorderNumber[ancestor] <= preorderNumber[node]
                && preorderNumber[node] < subtreeEnd[ancestor]
                && preorderNumber[ancestor] >= 0;
    }
}
