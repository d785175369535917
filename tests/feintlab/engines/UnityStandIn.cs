// The parts of Unity's API that FeintlabClips.cs uses, with the signatures of Unity's reference.
// Run with a feintlab-import.json, it chooses the menu item and writes each .anim as plain lines.
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.Serialization.Json;
using System.Text;

namespace UnityEngine
{
    public class Object
    {
        public string name { get; set; }
        public static T Instantiate<T>(T original) where T : Object { return (T)original.MemberwiseClone(); }
    }
    public sealed class AnimationClip : Object { internal bool loops; internal AnimationEvent[] events; }
    public class Transform : Object { internal string[] paths; }
    public sealed class GameObject : Object { public Transform transform { get; internal set; } }
    public enum AvatarMaskBodyPart { Root, Body, Head, LeftLeg, RightLeg, LeftFootIK = 9, RightFootIK }
    public sealed class AvatarMask : Object
    {
        internal string[] paths;
        public int transformCount { get { return paths.Length; } }
        public void AddTransformPath(Transform transform, bool recursive) { paths = transform.paths; }
        public string GetTransformPath(int index) { return paths[index]; }
        public void SetTransformActive(int index, bool value) { if (!value) paths[index] = ""; }
        public void SetHumanoidBodyPartActive(AvatarMaskBodyPart index, bool value) { }
    }
    public enum SendMessageOptions { RequireReceiver, DontRequireReceiver }
    public sealed class AnimationEvent
    {
        public float time { get; set; }
        public string functionName { get; set; }
        public string stringParameter { get; set; }
        public SendMessageOptions messageOptions { get; set; }
    }
    public class Debug
    {
        public static void LogError(object message) { Console.WriteLine(message); }
        public static void LogWarning(object message) { Console.WriteLine(message); }
    }
    public static class JsonUtility
    {
        public static T FromJson<T>(string json)
        {
            var stream = new MemoryStream(Encoding.UTF8.GetBytes(json));
            return (T)new DataContractJsonSerializer(typeof(T)).ReadObject(stream);
        }
    }
}

namespace UnityEditor
{
    using UnityEngine;

    public sealed class MenuItem : Attribute { public MenuItem(string itemName) { } }
    public sealed class Selection { public static Object activeObject { get; set; } }
    public sealed class AnimationClipSettings { public bool loopTime { get; set; } }
    public class AnimationUtility
    {
        public static AnimationClipSettings GetAnimationClipSettings(AnimationClip clip)
        {
            return new AnimationClipSettings { loopTime = clip.loops };
        }
        public static void SetAnimationClipSettings(AnimationClip clip, AnimationClipSettings srcClipInfo)
        {
            clip.loops = srcClipInfo.loopTime;
        }
        public static void SetAnimationEvents(AnimationClip clip, AnimationEvent[] events) { clip.events = events; }
    }
    public sealed class AssetDatabase
    {
        public static string GetAssetPath(Object assetObject) { return assetObject.name; }
        public static void SaveAssets() { }
        // The test lists each file's clips beside it.
        public static Object[] LoadAllAssetRepresentationsAtPath(string assetPath)
        {
            return File.ReadAllLines(assetPath + ".clips").Select(n => (Object)new AnimationClip { name = n }).ToArray();
        }
        // And its nodes' paths.
        public static T LoadAssetAtPath<T>(string assetPath) where T : Object
        {
            return new GameObject { transform = new Transform { paths = File.ReadAllLines(assetPath + ".paths") } } as T;
        }
        public static void CreateAsset(Object asset, string path)
        {
            if (asset is AvatarMask)
            {
                File.WriteAllLines(path, ((AvatarMask)asset).paths);
                return;
            }
            var clip = (AnimationClip)asset;
            var events = clip.events.Select(e => e.stringParameter + " " + e.time.ToString(CultureInfo.InvariantCulture));
            File.WriteAllLines(path, new[] { clip.name, clip.loops ? "loops" : "once" }.Concat(events));
        }
    }

    static class Editor
    {
        static void Main(string[] arguments)
        {
            Selection.activeObject = new Object { name = arguments[0] };
            typeof(FeintlabClips).GetMethods(BindingFlags.Static | BindingFlags.NonPublic)
                .Single(method => method.IsDefined(typeof(MenuItem), false))
                .Invoke(null, null);
        }
    }
}
