using System;
using System.Runtime.InteropServices;

namespace Reprise.Client
{
    /// <summary>
    /// A native object. It keeps its owner alive, so that objects may be disposed of, or collected,
    /// in any order.
    /// </summary>
    sealed class Handle : SafeHandle
    {
        readonly Action<IntPtr> free;
        readonly Handle owner;

        /// <summary>`free` is null for a part of the owner, which goes when that does.</summary>
        public Handle(IntPtr pointer, Action<IntPtr> free, Handle owner = null) : base(IntPtr.Zero, true)
        {
            var added = false;
            owner?.DangerousAddRef(ref added);
            this.free = free;
            this.owner = owner;
            SetHandle(pointer);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            free?.Invoke(handle);
            owner?.DangerousRelease();
            return true;
        }
    }
}
