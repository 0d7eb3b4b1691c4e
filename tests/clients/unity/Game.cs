// Small games on the stand-in engine: Game SCENE PORT. See unity.rs for what each must show.
using System;
using System.Globalization;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Footwork;
using UnityEngine;
using UnityEngine.AI;
using Object = UnityEngine.Object;

namespace Games
{
    [Serializable]
    public sealed class Dash
    {
        public double seconds = 0.25;
    }

    public class Walker : MonoBehaviour
    {
        [SerializeField, Min(1)] private int jumps = 2;
    }

    public sealed class Mover : Walker
    {
        [Range(0.1f, 10)] public float speed = 3;
        public Dash dash = new();
        public float reach = float.PositiveInfinity;
        [HideInInspector] public float hidden = 1;
        [NonSerialized] public float unsaved = 1;
        private readonly float timer = 1;

        [field: SerializeField] public bool Glides { get; set; }
    }

    internal static class Game
    {
        private const double Tick = 0.02;
        private static int port;

        private static void Main(string[] arguments)
        {
            port = int.Parse(arguments[1], CultureInfo.InvariantCulture);
            // Numbers must not follow the player's language.
            CultureInfo.DefaultThreadCurrentCulture = new CultureInfo("") { NumberFormat = { NumberDecimalSeparator = "," } };
            Debug.isDebugBuild = arguments[0] != "release";
            Action scene = arguments[0] switch
            {
                "bodies" => Bodies,
                "level" => Level,
                "pool" => Pool,
                "scenes" or "release" => Scenes,
                "tune" => Tune,
                "steady" => Steady,
                "wait" => () => Wait("Hero"),
                "flood" => () => Wait(new string('x', 100_000)),
                _ => throw new ArgumentException(arguments[0]),
            };
            scene();
            Player.Stop();
            Console.WriteLine("stopped");
        }

        private static void Play() => Player.Play(typeof(Report).Assembly, () => Options.Port = port);

        private static void Step(int frames = 1)
        {
            for (; frames > 0; frames--)
            {
                Player.Step(Tick);
            }
        }

        private static T Make<T>(string name, float x = 0, float y = 0, float z = 0, Component? parent = null) where T : Component
        {
            T part = new GameObject(name).AddComponent<T>();
            part.transform.localPosition = new Vector3(x, y, z);
            if (parent != null)
            {
                part.transform.SetParent(parent.transform);
            }
            return part;
        }

        private static CharacterController Hero(string name = "Hero", float x = 0)
        {
            CharacterController hero = Make<CharacterController>(name, x, 1.08f);
            hero.isGrounded = true;
            hero.gameObject.AddComponent<Mover>();
            return hero;
        }

        private static AnimatorClipInfo Clip(string name, float weight) => new() { clip = new AnimationClip { name = name }, weight = weight };

        private static Animator Dress(Component actor)
        {
            Animator animator = Make<Animator>("Model", y: -1.08f, parent: actor);
            animator.avatar = new Avatar();
            animator.Current = new[] { Clip("Walk", 0.3f), Clip("Run", 0.6f), Clip("Idle", 0.1f) };
            foreach (HumanBodyBones bone in Enum.GetValues<HumanBodyBones>())
            {
                float side = bone == HumanBodyBones.Hips ? 0 : $"{bone}".StartsWith('L') ? -0.1f : 0.1f;
                animator.Bones[bone] = Make<Renderer>($"{bone}", side, Math.Max(0, 0.9f - (0.4f * (((int)bone - 1) / 2))), parent: animator).transform;
            }
            return animator;
        }

        private static void Bodies()
        {
            Play();
            CharacterController hero = Hero("Hé\"ro\\");
            hero.transform.localEulerAngles.y = 90;
            Animator animator = Dress(hero);
            Rigidbody limb = Make<Rigidbody>("Limb", parent: hero);
            limb.constraints = RigidbodyConstraints.FreezeRotation;
            NavMeshAgent orc = Make<NavMeshAgent>("Orc", 5, 2);
            (orc.baseOffset, orc.transform.localScale) = (1, new Vector3(2, 2, 2));
            Make<Animator>("Generic", parent: orc).Current = new[] { Clip("Crawl", 1) };
            Rigidbody robot = Make<Rigidbody>("Robot", -5, 1);
            (robot.constraints, robot.Velocity) = (RigidbodyConstraints.FreezeRotation, new Vector3(0, 0, -1.5f));
            robot.gameObject.AddComponent<CapsuleCollider>().radius = 0.3f;
            Make<Rigidbody>("Crate").gameObject.AddComponent<BoxCollider>();
            Rigidbody ball = Make<Rigidbody>("Ball", 0, 0.5f, 9);
            Report.Track(ball.gameObject.AddComponent<SphereCollider>());
            Step();
            (orc.pathPending, orc.destination) = (true, new Vector3(5, 0, 10));
            Report.Attack(animator, "slash", orc);
            Step();
            orc.destination.z += 0.1f;
            Report.Hit(limb, orc);
            Report.AttackEnd(hero, interrupted: true);
            Step();
            orc.destination.z = 20;
            (hero.isGrounded, hero.transform.localPosition.y) = (false, 1.18f);
            animator.Next = new[] { Clip("Leap", 1) };
            animator.cullingMode = AnimatorCullingMode.CullUpdateTransforms;
            // A pause.
            Player.Step(0);
            Step();
            ball.transform.localPosition.x = float.NaN;
            Step();
        }

        private static void Level()
        {
            Play();
            Make<BoxCollider>("Shield", parent: Hero());
            Make<BoxCollider>("Trigger").isTrigger = true;
            Make<Rigidbody>("Crate").gameObject.AddComponent<BoxCollider>();
            BoxCollider wall = Make<BoxCollider>("Wall", 4);
            (wall.center.y, wall.transform.localScale, wall.transform.localEulerAngles.y) = (0.5f, new Vector3(-1, 2, 3), 30);
            Make<BoxCollider>("Ramp", 10).transform.localEulerAngles.x = 45;
            Make<SphereCollider>("Rock", 20).transform.localScale.z = 4;
            Make<CapsuleCollider>("Log", 30).direction = 0;
            Vector3[] vertices = { default, new(0, 0, 1), new(1, 0, 0) };
            Make<MeshCollider>("Floor", 40).sharedMesh = new Mesh
            {
                vertices = vertices,
                triangles = Enumerable.Range(0, 3 * 2500).Select(at => at % 3).ToArray(),
            };
            Make<TerrainCollider>("Hills");
            Step(10);
        }

        private static void Pool()
        {
            Play();
            CharacterController first = Hero("Orc(Clone)"), second = Hero("Orc(Clone)", 3);
            Step();
            first.gameObject.SetActive(false);
            Step();
            first.gameObject.SetActive(true);
            Object.Destroy(second.gameObject);
            Report.Hit(second, first);
            Step();
            Hero("Orc(Clone)", 6);
            Step();
        }

        private static void Scenes()
        {
            Play();
            Make<BoxCollider>("Menu", 1);
            Step(2);
            Player.Load("Cave", () => Make<BoxCollider>("Wall", 2));
            CharacterController hero = Hero();
            Object.DontDestroyOnLoad(hero.gameObject);
            Report.Jump(hero);
            Step(2);
            Player.Load("Town", () => Make<BoxCollider>("Wall", 3));
            Step(2);
            Player.Stop();
            Play();
            Hero();
            Step(2);
        }

        private static void Tune()
        {
            Play();
            Hero().TryGetComponent(out Mover mover);
            NavMeshAgent orc = Make<NavMeshAgent>("Orc", 5);
            StepUntilTold();
            Hero("Hero(Clone)", -5).TryGetComponent(out Mover later);
            Step(2);
            Console.WriteLine(FormattableString.Invariant($"values {mover.speed} {later.speed} {later.Glides} {later.dash.seconds} {orc.speed}"));
        }

        private static void Wait(string name)
        {
            Play();
            Make<CharacterController>(name, y: 1.08f);
            Make<BoxCollider>("Wall", 4);
            StepUntilTold();
        }

        private static void StepUntilTold()
        {
            for (Task told = Task.Run(Console.ReadLine); !told.IsCompleted; Thread.Sleep(1))
            {
                Step();
            }
        }

        private static void Steady()
        {
            Play();
            CharacterController[] heroes = Enumerable.Range(0, 10).Select(at => Hero(x: 3 * at)).ToArray();
            NavMeshAgent orc = Make<NavMeshAgent>("Orc", -5);
            Rigidbody robot = Make<Rigidbody>("Robot", -10);
            robot.constraints = RigidbodyConstraints.FreezeRotation;
            Array.ForEach(heroes, hero => Dress(hero));
            for (int at = 0; at < 500; at++)
            {
                Make<BoxCollider>("Wall", at, 0, -10);
            }
            long before = 0;
            for (int frame = 0; frame < 700; frame++)
            {
                before = frame == 100 ? GC.GetAllocatedBytesForCurrentThread() : before;
                foreach (CharacterController hero in heroes)
                {
                    hero.transform.localPosition.z = frame * 0.06f;
                }
                (orc.hasPath, orc.destination.z) = (true, frame / 10);
                heroes[0].height = frame % 50 < 25 ? 2 : 1.25f;
                heroes[1].gameObject.SetActive(frame % 50 < 25);
                if (frame % 50 == 0)
                {
                    Report.Attack(heroes[2], "slash", orc);
                }
                Step();
                Thread.Sleep(1);
            }
            long bytes = GC.GetAllocatedBytesForCurrentThread() - before;
            Console.WriteLine($"allocated {bytes}");
        }
    }
}
