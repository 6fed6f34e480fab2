"""Debian's Mono for other machines, unpacked into the test cache and run under qemu-user."""

import platform
from dataclasses import dataclass

from tests.harness.debian import cached
from tests.harness.process import run

PACKAGES = ["mono-runtime", "libmono-system-core4.0-cil"]
FRAMEWORK = "usr/lib/mono/4.5"


@dataclass(frozen=True)
class Mono:
    architecture: str
    triplet: str
    loader: str
    emulator: str

    @property
    def root(self):
        return cached(f"mono-{self.architecture}", self._unpack)

    @property
    def references(self):
        """What C# code for this runtime compiles against."""
        return [self.root / FRAMEWORK / name for name in ["mscorlib.dll", "Facades/System.Runtime.dll"]]

    def run(self, assembly, *arguments, **options):
        root = self.root
        folders = f"{root}/lib/{self.triplet}:{root}/usr/lib/{self.triplet}:{root}/usr/lib"
        is_native = self.architecture == "i386" and platform.machine() == "x86_64"
        command = [] if is_native else self.emulator.split()
        command += [root / "lib" / self.triplet / self.loader, "--library-path", folders, root / "usr/bin/mono-sgen"]
        environment = {
            "MONO_CFG_DIR": root / "etc",
            "MONO_GAC_PREFIX": root / "usr",
            "MONO_PATH": f"{root / FRAMEWORK}:{root / FRAMEWORK}/Facades",
            "LC_ALL": "C.UTF-8",
        }
        return run(*command, assembly, *arguments, env=environment, cwd=assembly.parent, **options)

    def _unpack(self, scratch):
        for folder in ["lists/partial", "archives/partial", "root"]:
            (scratch / folder).mkdir(parents=True)
        (scratch / "status").touch()
        # The system's hooks would act on the system's own caches.
        (scratch / "conf").write_text("#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n")
        settings = {
            "APT::Architecture": self.architecture,
            "APT::Architectures": self.architecture,
            "APT::Sandbox::User": run("id", "-un").stdout.strip(),
            "Dir::Cache": scratch,
            "Dir::State": scratch,
            "Dir::State::status": scratch / "status",
        }
        apt = ["apt-get", "-qq", "-c", scratch / "conf", *(f"-o{name}={value}" for name, value in settings.items())]
        run(*apt, "update")
        run(*apt, "install", "--download-only", "--no-install-recommends", *PACKAGES)
        root = scratch / "root"
        for package in (scratch / "archives").glob("*.deb"):
            run("dpkg", "--extract", package, root)

        # Only the development package has the facades, such as System.Runtime.
        run(*apt, "download", "mono-devel", cwd=scratch)
        run("dpkg", "--extract", *scratch.glob("mono-devel*.deb"), scratch / "devel")
        (scratch / "devel" / FRAMEWORK / "Facades").rename(root / FRAMEWORK / "Facades")

        config = root / "etc/mono/config"
        config.write_text(config.read_text().replace("$mono_libdir/", ""))
        return root


MONOS = {
    mono.architecture: mono
    for mono in [
        Mono("i386", "i386-linux-gnu", "ld-linux.so.2", "qemu-i386"),
        Mono("armhf", "arm-linux-gnueabihf", "ld-linux-armhf.so.3", "qemu-arm"),
        # This one crashes at start-up unless its address space is reserved.
        Mono("s390x", "s390x-linux-gnu", "ld64.so.1", "qemu-s390x -R 4G"),
    ]
}
