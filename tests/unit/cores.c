// The CPU quota, read from trees of files like those that the kernel shows.
#include "core/platform/linux/cores.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char root[] = "/tmp/dotlens-cores-XXXXXX";

static void make_root(void) { cr_assert(mkdtemp(root)); }

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_root(void) { nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

static void put(const char *name, const char *text) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(path, S_IRWXU);
    }
    FILE *file = fopen(path, "w");
    cr_assert(file);
    fputs(text, file);
    fclose(file);
}

TestSuite(quota, .init = make_root, .fini = remove_root);

Test(quota, none_without_the_files) { cr_expect_eq(cores_of_quota(root), INT_MAX); }

Test(quota, version_2_takes_the_tightest_ancestor_and_rounds_up) {
    put("proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                               "30 22 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n");
    put("proc/self/cgroup", "0::/pods/one\n");
    put("sys/fs/cgroup/pods/one/cpu.max", "max 100000\n");
    cr_expect_eq(cores_of_quota(root), INT_MAX);
    put("sys/fs/cgroup/pods/one/cpu.max", "400000 100000\n");
    cr_expect_eq(cores_of_quota(root), 4);
    put("sys/fs/cgroup/pods/cpu.max", "125000 50000\n");
    cr_expect_eq(cores_of_quota(root), 3);
    put("proc/self/cgroup", "0::/\n");
    put("sys/fs/cgroup/cpu.max", "10000 100000\n");
    cr_expect_eq(cores_of_quota(root), 1);
}

Test(quota, version_1_in_a_container_that_sees_only_its_own_group) {
    put("proc/self/mountinfo", "30 22 0:26 /box /sets rw - cgroup cgroup rw,cpuset\n"
                               "31 22 0:27 /box /time rw - cgroup cgroup rw,cpu,cpuacct\n");
    put("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/box/job\n0::/\n");
    put("time/job/cpu.cfs_period_us", "100000\n");
    put("time/job/cpu.cfs_quota_us", "-1\n");
    cr_expect_eq(cores_of_quota(root), INT_MAX);
    put("time/job/cpu.cfs_quota_us", "200000\n");
    cr_expect_eq(cores_of_quota(root), 2);
}
